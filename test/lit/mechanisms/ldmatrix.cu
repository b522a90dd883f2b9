// Each lane of ldmatrix names a row, which here another warp wrote.
// RUN: %check %s --arch=sm_80 -- -DFAULT
// RUN: %silent %s --arch=sm_80
#include "Inputs/harness.h"

__global__ void swapWarps(const int *in, int *out) {
  __shared__ alignas(16) int rows[2][32];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  rows[warp][lane] = in[threadIdx.x];
#ifndef FAULT
  __syncthreads();
#endif
  int fragment;
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(fragment) : "r"(sharedAddress(&rows[1 - warp][lane % 8 * 4])) : "memory");
  out[threadIdx.x] = fragment;
}

int main() {
  int *out = input();
  swapWarps<<<1, 64>>>(input(), out);
  return compare(out, 64, [](int t) { return t ^ 32; });
}
