// Two groups that name one barrier can open it for each other.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/mbarrier.h"

__global__ void mirror(const int *in, int *out) {
  __shared__ int tiles[2][128];
  const int group = threadIdx.x / 128, own = threadIdx.x % 128;
  tiles[group][own] = in[threadIdx.x];
#ifdef FAULT
  const int id = 1;
#else
  const int id = 1 + group;
#endif
  // CHECK: warning: {{.*}}[smem-{{invalid-operation|missing-sync}}]
  asm volatile("bar.sync %0, 128;" ::"r"(id) : "memory");
  out[threadIdx.x] = tiles[group][127 - own];
}

int main() {
  int *out = input();
  mirror<<<1, 256>>>(input(), out);
  return compare(out, 256, [](int t) { return t ^ 127; });
}
