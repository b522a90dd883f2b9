// All threads add to one total with a plain +=, so most additions are lost.
#include <cstdio>

__global__ void addUp(const int *in, int *out) {
  __shared__ int total;
  if (threadIdx.x == 0)
    total = 0;
  __syncthreads();
  total += in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0)
    *out = total;
}

int main() {
  const int n = 256;
  int *in, *out;
  if (cudaMallocHost(&in, n * sizeof(int)) || cudaMallocHost(&out, sizeof(int)))
    return 2;
  for (int i = 0; i < n; ++i)
    in[i] = i * 37 % 101;

  addUp<<<1, n>>>(in, out);
  cudaError_t error = cudaGetLastError();
  if (!error)
    error = cudaDeviceSynchronize();

  int wrong = 0;
  int sum = 0;
  for (int i = 0; i < n; ++i)
    sum += in[i];
  wrong += *out != sum;
  std::printf("%s; %d wrong\n", cudaGetErrorString(error), wrong);
  return error || wrong;
}
