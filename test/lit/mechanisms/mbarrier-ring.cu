// A ring between two warps needs a barrier each way: one for full and one for empty.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/mbarrier.h"

__global__ void relay(const int *in, int *out) {
  __shared__ int slots[2][32];
  __shared__ unsigned long long full[2], empty[2];
  const int lane = threadIdx.x % 32;
  if (threadIdx.x < 2) {
    initBarrier(&full[threadIdx.x], 32);
    initBarrier(&empty[threadIdx.x], 32);
  }
  __syncthreads();
  int sum = 0;
  for (int step = 0; step < 6; ++step) {
    const int stage = step % 2, parity = step / 2 % 2;
    if (threadIdx.x < 32) {
      waitFor(&empty[stage], parity ^ 1);
      slots[stage][lane] = in[step * 32 + lane];
      arrive(&full[stage]);
    } else {
      waitFor(&full[stage], parity);
#ifdef FAULT
      arrive(&empty[stage]);
#endif
      // CHECK: warning: {{.*}}'slots{{.*}}[smem-missing-sync]
      sum += slots[stage][31 - lane];
#ifndef FAULT
      arrive(&empty[stage]);
#endif
    }
  }
  if (threadIdx.x >= 32)
    out[lane] = sum;
}

int main() {
  int *out = input();
  relay<<<1, 64>>>(input(), out);
  return compare(out, 32, [](int t) { return 15 * 32 + 6 * (31 - t); });
}
