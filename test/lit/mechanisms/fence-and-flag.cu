// Store, fence, flag; then flag, fence, load.
// RUN: %check %s --arch=sm_80 -- -DFAULT
// RUN: %silent %s --arch=sm_80
#include "Inputs/harness.h"

__global__ void handOver(const int *in, int *out) {
  __shared__ int box;
  __shared__ volatile int ready;
  if (threadIdx.x == 0)
    ready = 0;
  __syncthreads();
  if (threadIdx.x == 32) {
    box = in[7];
#ifndef FAULT
    __threadfence_block();
#endif
    ready = 1;
  } else if (threadIdx.x == 0) {
    while (ready == 0) {
    }
    __threadfence_block();
    // CHECK: :[[@LINE+1]]:{{.*}}'box'{{.*}}[smem-missing-sync]
    out[0] = box;
  }
}

int main() {
  int *out = input();
  handOver<<<1, 64>>>(input(), out);
  return compare(out, 1, [](int) { return 7; });
}
