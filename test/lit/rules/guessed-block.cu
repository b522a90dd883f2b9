// Another file gives the block's sides. Launch bounds and warp code say which are meant.
// RUN: %check %s -- -DFAULT
// RUN: %silent %s

template <int Warps> __global__ __launch_bounds__(Warps * 32) void rows(const float *in, float *out) {
  __shared__ float partial[Warps - 1][32];
  float sum = in[threadIdx.y * 32 + threadIdx.x];
  if (threadIdx.y > 0)
    partial[threadIdx.y - 1][threadIdx.x] = sum;
#ifndef FAULT
  __syncthreads();
#endif
  if (threadIdx.y > 0)
    return;
  for (int warp = 0; warp < Warps - 1; ++warp)
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
    sum += partial[warp][threadIdx.x];
  out[threadIdx.x] = sum + __shfl_xor_sync(~0u, sum, 1);
}

dim3 blockForDevice();
void launch(float *in, float *out) { rows<4><<<1, blockForDevice()>>>(in, out); }
