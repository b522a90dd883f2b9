// An atomic flag hands data over only if it releases and acquires.
// RUN: %check %s --arch=sm_80 -- -DFAULT
// RUN: %silent %s --arch=sm_80
#include "Inputs/harness.h"
#include <cuda/atomic>

#ifdef FAULT
constexpr auto Publish = cuda::memory_order_relaxed, Observe = cuda::memory_order_relaxed;
#else
constexpr auto Publish = cuda::memory_order_release, Observe = cuda::memory_order_acquire;
#endif

__global__ void handOver(const int *in, int *out) {
  __shared__ int box, ready;
  if (threadIdx.x == 0)
    ready = 0;
  __syncthreads();
  cuda::atomic_ref<int, cuda::thread_scope_block> flag(ready);
  if (threadIdx.x == 32) {
    box = in[7];
    flag.store(1, Publish);
  } else if (threadIdx.x == 0) {
    while (flag.load(Observe) == 0) {
    }
    // CHECK: :[[@LINE+1]]:{{.*}}'box'{{.*}}[smem-missing-sync]
    out[0] = box;
  }
}

int main() {
  int *out = input();
  handOver<<<1, 64>>>(input(), out);
  return compare(out, 1, [](int) { return 7; });
}
