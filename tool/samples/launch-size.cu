// The launch passes a count of elements where it should pass bytes.
#include <cstdio>

__global__ void rotate(const int *in, int *out, int n) {
  extern __shared__ int ring[];
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    ring[i] = in[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    out[i] = ring[(i + 5) % n];
}

int main() {
  const int n = 4096;
  int *in, *out;
  if (cudaMallocHost(&in, n * sizeof(int)) || cudaMallocHost(&out, n * sizeof(int)))
    return 2;
  for (int i = 0; i < n; ++i)
    in[i] = i * 37 % 101;

  rotate<<<1, 256, n>>>(in, out, n);
  cudaError_t error = cudaGetLastError();
  if (!error)
    error = cudaDeviceSynchronize();

  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != in[(i + 5) % n];
  std::printf("%s; %d wrong\n", cudaGetErrorString(error), wrong);
  return error || wrong;
}
