// st.async writes in another block, and is done once that block's mbarrier says so.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/mbarrier.h"

__global__ void __cluster_dims__(2, 1, 1) swap(int *out) {
  __shared__ int tile[32];
  __shared__ unsigned long long arrived;
  if (threadIdx.x == 0) {
    initBarrier(&arrived, 1);
    arriveExpecting(&arrived, sizeof tile);
  }
  syncCluster();
  asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b32 [%0], %1, [%2];" ::"r"(inPeer(tile + threadIdx.x)), "r"(blockIdx.x * 32 + threadIdx.x), "r"(inPeer(&arrived)) : "memory");
#ifndef FAULT
  waitOrTrap(&arrived, 0);
#endif
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-async-wait]
  out[blockIdx.x * 32 + threadIdx.x] = tile[threadIdx.x];
  waitOrTrap(&arrived, 0);
  syncCluster();
}

int main() {
  int *out = input();
  swap<<<2, 32>>>(out);
  return compare(out, 64, [](int t) { return t ^ 32; });
}
