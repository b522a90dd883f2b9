// A size that fits clears the fault, though the host's own guard admits sizes that do not.
// XFAIL: *
// RUN: %statuses %s | FileCheck %s

__global__ void stage(float *data, int count) {
  __shared__ float s[256];
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    // CHECK: finding guard-admits-overrun.cu:[[@LINE+1]] smem-out-of-bounds
    s[i] = data[i];
  __syncthreads();
  data[threadIdx.x] = s[0];
}
void launch(float *data, int count) {
  if (count > 0 && count <= 1024)
    stage<<<1, 128>>>(data, count);
}
