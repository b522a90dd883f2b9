// No fill holds the value that the branch waits for, so it is left open.
// XFAIL: *
// RUN: %statuses %s | FileCheck %s

__global__ void mirror(const int *in, int *out) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  out[threadIdx.x] = s[threadIdx.x];
  if (in[0] == 777777)
    // CHECK: finding rare-input.cu:[[@LINE+1]] smem-missing-sync
    out[threadIdx.x] = s[63 - threadIdx.x];
}
void launch(int *in, int *out) { mirror<<<1, 64>>>(in, out); }
