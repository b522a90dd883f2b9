// One test of an mbarrier may fail, and is then no wait.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/mbarrier.h"

__global__ void load(const int *in, int *out) {
  __shared__ alignas(16) int tile[64];
  __shared__ unsigned long long arrived;
  if (threadIdx.x == 0) {
    initBarrier(&arrived, 1);
    fenceProxy();
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    arriveExpecting(&arrived, sizeof tile);
    bulkLoad(tile, in, sizeof tile, &arrived);
  }
  [[maybe_unused]] const bool ready = hasEnded(&arrived, 0);
#ifndef FAULT
  if (!ready)
    waitFor(&arrived, 0);
#endif
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-async-wait]
  out[threadIdx.x] = tile[63 - threadIdx.x];
  waitFor(&arrived, 0);
}

int main() {
  int *out = input();
  load<<<1, 64>>>(input(), out);
  return compare(out, 64, [](int t) { return 63 - t; });
}
