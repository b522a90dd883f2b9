// A plain run does not wait for the fix of a costly kernel. A run that wants the edit does.
// RUN: %status 1 %smem-tidy %s | FileCheck %s --check-prefix=BRIEF
// RUN: %status 1 %smem-tidy %s --diff | FileCheck %s --check-prefix=FIXED
// RUN: %status 1 %smem-tidy %s -- -DROUNDS=1 | FileCheck %s --check-prefix=CHEAP
// BRIEF: note: a fix takes longer to confirm
// FIXED: +  __syncthreads();
// CHEAP: note: insert '__syncthreads();' here
#ifndef ROUNDS
#define ROUNDS 500
#endif

template <int Seed> __global__ void mirror(int *out) {
  __shared__ int tile[1024];
  unsigned mixed = threadIdx.x;
  for (int round = 0; round < ROUNDS; ++round)
    mixed = mixed * mixed + Seed;
  tile[threadIdx.x] = 1;
  out[threadIdx.x] = tile[mixed % 1024];
}

template <int... Seeds> void launch(int *out) { (mirror<Seeds><<<1, 1024>>>(out), ...); }
#define TEN(N) N##0, N##1, N##2, N##3, N##4, N##5, N##6, N##7, N##8, N##9
void launchAll(int *out) { launch<TEN(1), TEN(2), TEN(3), TEN(4), TEN(5), TEN(6)>(out); }
