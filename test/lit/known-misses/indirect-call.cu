// A call through a table of functions is not followed.
// XFAIL: *
// RUN: %statuses %s | FileCheck %s

__device__ float same(float value) { return value; }
__device__ float mirrored(float value) {
  __shared__ float s[64];
  s[threadIdx.x] = value;
  // CHECK: finding indirect-call.cu:[[@LINE+1]] smem-missing-sync
  return s[63 - threadIdx.x];
}
__device__ float (*operations[])(float) = {same, mirrored};
__global__ void apply(float *data, int which) { data[threadIdx.x] = operations[which](data[0]); }
void launch(float *data) { apply<<<1, 64>>>(data, 1); }
