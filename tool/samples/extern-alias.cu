// Two extern arrays start at one address, and the launch has room for only one of them.
#include <cstdio>

__global__ void weigh(const int *in, int *out, int n) {
  extern __shared__ short labels[];
  extern __shared__ int weights[];
  const int t = threadIdx.x;
  labels[t] = t % 7;
  weights[t] = in[t];
  __syncthreads();
  out[t] = weights[n - 1 - t] * labels[t];
}

int main() {
  const int n = 192;
  int *in, *out;
  if (cudaMallocHost(&in, n * sizeof(int)) || cudaMallocHost(&out, n * sizeof(int)))
    return 2;
  for (int i = 0; i < n; ++i)
    in[i] = i * 37 % 101;

  weigh<<<1, n, n * sizeof(int)>>>(in, out, n);
  cudaError_t error = cudaGetLastError();
  if (!error)
    error = cudaDeviceSynchronize();

  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != in[n - 1 - i] * (i % 7);
  std::printf("%s; %d wrong\n", cudaGetErrorString(error), wrong);
  return error || wrong;
}
