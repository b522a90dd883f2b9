// cuda::pipeline at block scope, which is built on mbarriers.
// RUN: %check %s --arch=sm_80 -- -DFAULT
// RUN: %silent %s --arch=sm_80 -- -UFAULT
#include "Inputs/harness.h"
#include <cooperative_groups.h>
#include <cuda/pipeline>

__global__ void stream(const int *in, int *out) {
  __shared__ alignas(16) int stages[2][64];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  auto block = cooperative_groups::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  int sum = 0;
  for (int step = 0; step < 4; ++step) {
    pipeline.producer_acquire();
    cuda::memcpy_async(block, stages[step % 2], in + step * 64, sizeof stages[0], pipeline);
    pipeline.producer_commit();
#ifndef FAULT
    pipeline.consumer_wait();
#endif
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-async-wait]
    sum += stages[step % 2][63 - threadIdx.x];
#ifdef FAULT
    pipeline.consumer_wait();
#endif
    pipeline.consumer_release();
  }
  out[threadIdx.x] = sum;
}

int main() {
  int *out = input();
  stream<<<1, 64>>>(input(), out);
  return compare(out, 64, [](int t) { return 6 * 64 + 4 * (63 - t); });
}
