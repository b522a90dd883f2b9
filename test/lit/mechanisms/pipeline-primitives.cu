// A wait serves only its own thread, so the barrier has to come after it.
// RUN: %check %s --arch=sm_80 -- -DFAULT
// RUN: %silent %s --arch=sm_80 -- -UFAULT
#include "Inputs/harness.h"
#include <cuda_pipeline_primitives.h>

__global__ void mirror(const int *in, int *out) {
  __shared__ int line[128];
  __pipeline_memcpy_async(&line[threadIdx.x], in + threadIdx.x, sizeof(int));
  __pipeline_commit();
#ifdef FAULT
  __syncthreads();
  __pipeline_wait_prior(0);
#else
  __pipeline_wait_prior(0);
  __syncthreads();
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} with no barrier after {{.*}}[smem-missing-sync]
  out[threadIdx.x] = line[127 - threadIdx.x];
}

int main() {
  int *out = input();
  mirror<<<1, 128>>>(input(), out);
  return compare(out, 128, [](int t) { return 127 - t; });
}
