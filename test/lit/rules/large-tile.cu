// The loop goes round twice only for a size far above the usual guesses.
// RUN: %check %s -- -DFAULT
// RUN: %silent %s

__global__ void sums(const float *in, float *out, int n) {
  __shared__ float partial[256];
  float total = 0;
  for (int start = 0; start < n; start += 256 * 16) {
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
    partial[threadIdx.x] = in[start + threadIdx.x * 16];
    __syncthreads();
    total += partial[255 - threadIdx.x];
#ifndef FAULT
    __syncthreads();
#endif
  }
  out[threadIdx.x] = total;
}

void launch(float *in, float *out, int n) { sums<<<1, 256>>>(in, out, n); }
