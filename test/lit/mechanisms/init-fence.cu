// fence.mbarrier_init lets a relaxed cluster barrier order an mbarrier's set-up, and no data.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/mbarrier.h"

__global__ void __cluster_dims__(2, 1, 1) swap(int *out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = blockIdx.x * 64 + threadIdx.x;
#ifdef FAULT
  asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
#else
  asm volatile("fence.acq_rel.cluster;" ::: "memory");
#endif
  asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
  int theirs;
  // CHECK: :[[@LINE+1]]:{{.*}}with no cluster barrier{{.*}}[smem-missing-sync]
  asm volatile("ld.shared::cluster.b32 %0, [%1];" : "=r"(theirs) : "r"(inPeer(tile + threadIdx.x)) : "memory");
  out[blockIdx.x * 64 + threadIdx.x] = theirs;
  syncCluster();
}

int main() {
  int *out = input();
  swap<<<2, 64>>>(out);
  return compare(out, 128, [](int t) { return t ^ 64; });
}
