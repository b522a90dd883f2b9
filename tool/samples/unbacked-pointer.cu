// A shared pointer is used as if the launch's bytes were behind it.
#include <cstdio>

__global__ void differences(const int *in, int *out) {
  __shared__ int *row;
  const int t = threadIdx.x;
  row[t] = in[t];
  __syncthreads();
  out[t] = row[t] - row[t / 2];
}

int main() {
  const int n = 128;
  int *in, *out;
  if (cudaMallocHost(&in, n * sizeof(int)) || cudaMallocHost(&out, n * sizeof(int)))
    return 2;
  for (int i = 0; i < n; ++i)
    in[i] = i * 37 % 101;

  differences<<<1, n, n * sizeof(int)>>>(in, out);
  cudaError_t error = cudaGetLastError();
  if (!error)
    error = cudaDeviceSynchronize();

  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != in[i] - in[i / 2];
  std::printf("%s; %d wrong\n", cudaGetErrorString(error), wrong);
  return error || wrong;
}
