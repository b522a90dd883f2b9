// The lanes of a warp trade values as if they ran in lock-step.
#include <cstdio>

__global__ void swapPairs(const int *in, int *out) {
  __shared__ int slots[128];
  const int t = threadIdx.x;
  slots[t] = in[t];
  out[t] = slots[t ^ 1];
}

int main() {
  const int n = 128;
  int *in, *out;
  if (cudaMallocHost(&in, n * sizeof(int)) || cudaMallocHost(&out, n * sizeof(int)))
    return 2;
  for (int i = 0; i < n; ++i)
    in[i] = i * 37 % 101;

  swapPairs<<<1, n>>>(in, out);
  cudaError_t error = cudaGetLastError();
  if (!error)
    error = cudaDeviceSynchronize();

  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != in[i ^ 1];
  std::printf("%s; %d wrong\n", cudaGetErrorString(error), wrong);
  return error || wrong;
}
