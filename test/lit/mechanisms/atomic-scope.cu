// Atomics from two blocks need the scope of their cluster.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/mbarrier.h"

#ifdef FAULT
#define SCOPE "cta"
#else
#define SCOPE "cluster"
#endif

__global__ void __cluster_dims__(2, 1, 1) count(int *out) {
  __shared__ int total;
  if (threadIdx.x == 0)
    total = 0;
  syncCluster();
  const unsigned inFirst = blockIdx.x == 0 ? sharedAddress(&total) : inPeer(&total);
  // CHECK: :[[@LINE+1]]:{{.*}}with an atomic whose scope is only one block [smem-write-race]
  asm volatile("red.relaxed." SCOPE ".shared::cluster.add.u32 [%0], 1;" ::"r"(inFirst) : "memory");
  syncCluster();
  if (blockIdx.x == 0 && threadIdx.x == 0)
    *out = total;
}

int main() {
  int *out = input();
  count<<<2, 32>>>(out);
  return compare(out, 1, [](int t) { return 64; });
}
