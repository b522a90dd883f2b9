// The host picks a configuration by a generation that another file works out. One pick that fits
// the kernel as it was parsed is enough.
// RUN: %check %s --arch=sm_80 -- -DWARPS=6
// RUN: %silent %s --arch=sm_80 -- -DWARPS=4

__global__ void rows(const float *in, float *out) {
  __shared__ float partial[__CUDA_ARCH__ >= 900 ? 8 : 4][32];
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-out-of-bounds]
  partial[threadIdx.y][threadIdx.x] = __shfl_xor_sync(~0u, in[threadIdx.x], 1);
  __syncthreads();
  out[threadIdx.x] = partial[0][threadIdx.x];
}

int generation();
int lanes();
void launch(float *in, float *out) {
  rows<<<1, dim3(lanes(), generation() >= 900 ? 8 : WARPS)>>>(in, out);
}
