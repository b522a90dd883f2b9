// Only a caller that knows how the two sizes are related keeps unwritten slots from the output.
// RUN: %silent %s
// RUN: %check %s --possible
__global__ void grouped(float *out, int width, int groups) {
  __shared__ float s[64];
  if (threadIdx.x % width == 0) s[threadIdx.x / width] = out[threadIdx.x];
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} [smem-uninitialized-read]
  const float sum = s[threadIdx.x] + 1;
  if (threadIdx.x < groups) out[threadIdx.x] = sum;
}

void launchGrouped(float *out, int width, int groups) { grouped<<<1, 64>>>(out, width, groups); }
