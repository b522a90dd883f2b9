// What stmatrix writes needs a barrier before another warp reads it.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90
#include "Inputs/harness.h"

__global__ void swapWarps(const int *in, int *out) {
  __shared__ alignas(16) int rows[2][32];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  asm volatile("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};" ::"r"(sharedAddress(&rows[warp][lane % 8 * 4])), "r"(in[threadIdx.x]) : "memory");
#ifndef FAULT
  __syncthreads();
#endif
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
  out[threadIdx.x] = rows[1 - warp][lane];
}

int main() {
  int *out = input();
  swapWarps<<<1, 64>>>(input(), out);
  return compare(out, 64, [](int t) { return t ^ 32; });
}
