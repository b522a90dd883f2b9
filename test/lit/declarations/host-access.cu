// RUN: split-file %s %t
// RUN: %check %t/bad.cu
// RUN: %silent %t/good.cu

//--- bad.cu
__shared__ float taps[32];
__shared__ float weights[32];

__global__ void filter(float *out) { out[threadIdx.x] = taps[threadIdx.x] * weights[threadIdx.x]; }

void fill(float *out, const float *given) {
  for (int k = 0; k < 32; ++k)
    // CHECK: :[[@LINE+1]]:5: warning: host function 'fill' uses __shared__ variable 'taps', {{.*}} [smem-host-access]
    taps[k] = given[k];
  // CHECK: note: to give a kernel a table, declare it __constant__
  taps[0] = 0;
  // CHECK: :[[@LINE+1]]:22: warning: host function 'fill' uses __shared__ variable 'weights'
  cudaMemcpyToSymbol(weights, given, sizeof(weights));
  filter<<<1, 32>>>(out);
}

int main() {
  // CHECK: :[[@LINE+1]]:18: warning: 'staged' is declared __shared__ in host function 'main'
  __shared__ int staged[4];
  staged[0] = 1;
}

//--- good.cu
__constant__ float taps[32];
__shared__ float staged[32];

template <class Body> __global__ void run(Body body) { body(); }

__host__ __device__ float first() {
#ifdef __CUDA_ARCH__
  return staged[0];
#else
  return 0;
#endif
}

void fill(float *out, const float *given) {
  cudaMemcpyToSymbol(taps, given, sizeof(staged));
  run<<<1, 32>>>([=] __device__ {
    staged[threadIdx.x] = taps[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = first();
  });
}
