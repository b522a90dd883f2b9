// bar.arrive publishes only what came before it.
// RUN: %check %s --arch=sm_80 -- -DFAULT
// RUN: %silent %s --arch=sm_80 -- -UFAULT
#include "Inputs/harness.h"

__global__ void handOver(const int *in, int *out) {
  __shared__ int box[32];
  const int lane = threadIdx.x % 32;
  if (threadIdx.x < 32) {
#ifndef FAULT
    box[lane] = in[lane];
#endif
    asm volatile("bar.arrive 1, 64;" ::: "memory");
#ifdef FAULT
    box[lane] = in[lane];
#endif
  } else if (threadIdx.x < 64) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    // CHECK: warning: {{.*}}'box[{{[0-9]+}}]'{{.*}}[smem-missing-sync]
    out[lane] = box[lane];
  }
}

int main() {
  int *out = input();
  handOver<<<1, 96>>>(input(), out);
  return compare(out, 32, [](int t) { return t; });
}
