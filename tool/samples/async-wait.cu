// A barrier follows an asynchronous copy, but only a wait completes one. Needs sm_80.
#include <cstdio>
#include <cuda_pipeline.h>

__global__ void addNeighbour(const int *in, int *out) {
  __shared__ int tile[256];
  const int t = threadIdx.x;
  __pipeline_memcpy_async(&tile[t], &in[t], sizeof(int));
  __pipeline_commit();
  __syncthreads();
  out[t] = tile[t] + tile[(t + 32) % 256];
}

int main() {
  const int n = 256;
  int *in, *out;
  if (cudaMallocHost(&in, n * sizeof(int)) || cudaMallocHost(&out, n * sizeof(int)))
    return 2;
  for (int i = 0; i < n; ++i)
    in[i] = i * 37 % 101;

  addNeighbour<<<1, n>>>(in, out);
  cudaError_t error = cudaGetLastError();
  if (!error)
    error = cudaDeviceSynchronize();

  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != in[i] + in[(i + 32) % n];
  std::printf("%s; %d wrong\n", cudaGetErrorString(error), wrong);
  return error || wrong;
}
