// In a loop with no sync, a size with one round clears a race that needs two.
// XFAIL: *
// RUN: %statuses %s | FileCheck %s

__global__ void shift(int *out, int rounds) {
  __shared__ int s[128];
  s[threadIdx.x] = s[64 + threadIdx.x] = 0;
  __syncthreads();
  for (int i = 0; i < rounds; ++i)
    // CHECK: finding second-round-without-sync.cu:[[@LINE+1]]
    s[(threadIdx.x + i) % 128] += i;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
}
void launch(int *out, int rounds) { shift<<<1, 64>>>(out, rounds); }
