// A flag orders nothing unless its reader waits for it, though the first warp may be done anyway.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/mbarrier.h"

__global__ void handOver(const int *in, int *out) {
  __shared__ int value, ready;
  if (threadIdx.x == 0)
    value = ready = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    value = in[42];
    __threadfence_block();
    atomicAdd(&ready, 1);
  } else if (threadIdx.x == 32) {
#ifdef FAULT
    out[1] = atomicAdd(&ready, 0);
#else
    while (atomicAdd(&ready, 0) == 0) {
    }
#endif
    __threadfence_block();
    // CHECK: warning: {{.*}}'value'{{.*}}[smem-missing-sync]
    out[0] = value;
  }
}

int main() {
  int *out = input();
  handOver<<<1, 64>>>(input(), out);
  return compare(out, 1, [](int t) { return 42; });
}
