// A bulk copy into shared memory is done once its mbarrier has all the bytes.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90
#include "Inputs/mbarrier.h"

__global__ void mirror(const int *in, int *out) {
  __shared__ alignas(16) int line[128];
  __shared__ unsigned long long arrived;
  if (threadIdx.x == 0) {
    initBarrier(&arrived, 1);
    fenceProxy();
    arriveExpecting(&arrived, sizeof line);
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 512, [%2];" ::"r"(sharedAddress(line)), "l"(in), "r"(sharedAddress(&arrived)) : "memory");
  }
  __syncthreads();
#ifndef FAULT
  waitFor(&arrived, 0);
#endif
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-async-wait]
  out[threadIdx.x] = line[127 - threadIdx.x];
  waitFor(&arrived, 0);
}

int main() {
  int *out = input();
  mirror<<<1, 128>>>(input(), out);
  return compare(out, 128, [](int t) { return 127 - t; });
}
