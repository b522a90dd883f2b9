// The launch asks for 60 KB, and a kernel gets more than 48 KB only if it opts in.
#include <cstdio>

__global__ void reverseAll(const int *in, int *out, int n) {
  extern __shared__ int stage[];
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    stage[n - 1 - i] = in[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    out[i] = stage[i];
}

int main() {
  const int n = 15 * 1024;
  int *in, *out;
  if (cudaMallocHost(&in, n * sizeof(int)) || cudaMallocHost(&out, n * sizeof(int)))
    return 2;
  for (int i = 0; i < n; ++i)
    in[i] = i * 37 % 101;

  reverseAll<<<1, 512, n * sizeof(int)>>>(in, out, n);
  cudaError_t error = cudaGetLastError();
  if (!error)
    error = cudaDeviceSynchronize();

  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != in[n - 1 - i];
  std::printf("%s; %d wrong\n", cudaGetErrorString(error), wrong);
  return error || wrong;
}
