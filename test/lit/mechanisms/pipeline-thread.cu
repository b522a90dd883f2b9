// cuda::pipeline at thread scope, which is built on copy groups.
// RUN: %check %s --arch=sm_80 -- -DFAULT
// RUN: %silent %s --arch=sm_80
#include "Inputs/harness.h"
#include <cuda/pipeline>

__global__ void twice(const int *in, int *out) {
  __shared__ int own[64];
  auto pipeline = cuda::make_pipeline();
  pipeline.producer_acquire();
  cuda::memcpy_async(&own[threadIdx.x], in + threadIdx.x, sizeof(int), pipeline);
  pipeline.producer_commit();
#ifndef FAULT
  pipeline.consumer_wait();
#endif
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-async-wait]
  out[threadIdx.x] = 2 * own[threadIdx.x];
}

int main() {
  int *out = input();
  twice<<<1, 64>>>(input(), out);
  return compare(out, 64, [](int t) { return 2 * t; });
}
