// Accesses between cuda::barrier's arrive and its wait are not ordered.
// RUN: %check %s --arch=sm_80 -- -DFAULT
// RUN: %silent %s --arch=sm_80 -- -UFAULT
#include "Inputs/harness.h"
#include <cuda/barrier>

__global__ void mirror(const int *in, int *out) {
  __shared__ int line[128];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0)
    init(&barrier, blockDim.x);
  __syncthreads();
  line[threadIdx.x] = in[threadIdx.x];
  auto token = barrier.arrive();
#ifndef FAULT
  barrier.wait(cuda::std::move(token));
#endif
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
  out[threadIdx.x] = line[127 - threadIdx.x];
#ifdef FAULT
  barrier.wait(cuda::std::move(token));
#endif
}

int main() {
  int *out = input();
  mirror<<<1, 128>>>(input(), out);
  return compare(out, 128, [](int t) { return 127 - t; });
}
