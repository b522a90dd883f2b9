// A partition of int follows an odd number of char.
#include <cstdio>

__global__ void mirrorOdd(const int *in, int *out, int n) {
  extern __shared__ char pool[];
  char *isOdd = pool;
  int *values = reinterpret_cast<int *>(pool + n);
  const int t = threadIdx.x;
  isOdd[t] = in[t] % 2;
  values[t] = in[t];
  __syncthreads();
  out[t] = isOdd[n - 1 - t] ? values[n - 1 - t] : 0;
}

int main() {
  const int n = 99;
  int *in, *out;
  if (cudaMallocHost(&in, n * sizeof(int)) || cudaMallocHost(&out, n * sizeof(int)))
    return 2;
  for (int i = 0; i < n; ++i)
    in[i] = i * 37 % 101;

  mirrorOdd<<<1, n, n * (sizeof(char) + sizeof(int))>>>(in, out, n);
  cudaError_t error = cudaGetLastError();
  if (!error)
    error = cudaDeviceSynchronize();

  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != in[n - 1 - i] % 2 * in[n - 1 - i];
  std::printf("%s; %d wrong\n", cudaGetErrorString(error), wrong);
  return error || wrong;
}
