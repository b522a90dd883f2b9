// Each step of a scan overwrites the slots that other threads still have to read.
#include <cstdio>

__global__ void prefixSums(const int *in, int *out) {
  __shared__ int sums[512];
  const int t = threadIdx.x;
  sums[t] = in[t];
  __syncthreads();
  for (int reach = 1; reach < 512; reach *= 2) {
    if (t >= reach)
      sums[t] += sums[t - reach];
    __syncthreads();
  }
  out[t] = sums[t];
}

int main() {
  const int n = 512;
  int *in, *out;
  if (cudaMallocHost(&in, n * sizeof(int)) || cudaMallocHost(&out, n * sizeof(int)))
    return 2;
  for (int i = 0; i < n; ++i)
    in[i] = i * 37 % 101;

  prefixSums<<<1, n>>>(in, out);
  cudaError_t error = cudaGetLastError();
  if (!error)
    error = cudaDeviceSynchronize();

  int wrong = 0;
  for (int i = 0, sum = 0; i < n; ++i)
    wrong += out[i] != (sum += in[i]);
  std::printf("%s; %d wrong\n", cudaGetErrorString(error), wrong);
  return error || wrong;
}
