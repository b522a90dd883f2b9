// A block has to outlive the arrivals that others make on its mbarriers.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/mbarrier.h"

__global__ void __cluster_dims__(2, 1, 1) release(int *out) {
  __shared__ unsigned long long empty;
  if (threadIdx.x == 0)
    initBarrier(&empty, 1);
  syncCluster();
  out[blockIdx.x * 32 + threadIdx.x] = 1;
  if (threadIdx.x == 0)
    // CHECK: warning: {{.*}}[smem-cluster-lifetime]
    asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(inPeer(&empty)) : "memory");
#ifndef FAULT
  waitOrTrap(&empty, 0);
#endif
}

int main() {
  int *out = input();
  release<<<2, 32>>>(out);
  return compare(out, 64, [](int t) { return 1; });
}
