// A pipeline cannot skip its rounds. One of fixed length is given more steps, and one of open
// length is checked once a long run goes in circles and a short one ends.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/either.h"

template <int Fixed> __global__ void ring(const int *in, int *out, int open) {
  __shared__ int slots[3][512];
  __shared__ unsigned long long full[3], empty[3];
  if (threadIdx.x < 3) {
    initBarrier(&full[threadIdx.x], 512);
    initBarrier(&empty[threadIdx.x], 512);
  }
  __syncthreads();
  const int rounds = Fixed ? Fixed : open * 16, own = threadIdx.x % 512;
  int stage = 0, parity = 0, sum = 0;
  for (int round = 0; round < rounds; ++round) {
    if (threadIdx.x < 512) {
      waitFor(&empty[stage], parity ^ 1);
      slots[stage][own] = in[round];
      arrive(&full[stage]);
    } else {
      waitFor(&full[stage], parity);
      sum += slots[stage][511 - own];
      arrive(&empty[stage]);
    }
    if (++stage == 3) {
      stage = 0;
      parity ^= 1;
    }
  }
  EITHER(__syncthreads(), );
  if (Fixed && threadIdx.x < 512)
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
    slots[0][own] = 0;
  out[threadIdx.x] = sum;
}

void launch(int *in, int *out, int rounds) {
  ring<600><<<1, 1024>>>(in, out, 0);
  ring<0><<<1, 1024>>>(in, out, rounds);
}
