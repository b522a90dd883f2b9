// A shared variable cannot have an initializer, so this does not compile.
#include <cstdio>

__global__ void countEven(const int *in, int *out) {
  __shared__ int even = 0;
  if (in[threadIdx.x] % 2 == 0)
    atomicAdd(&even, 1);
  __syncthreads();
  if (threadIdx.x == 0)
    *out = even;
}

int main() {
  const int n = 256;
  int *in, *out;
  if (cudaMallocHost(&in, n * sizeof(int)) || cudaMallocHost(&out, sizeof(int)))
    return 2;
  for (int i = 0; i < n; ++i)
    in[i] = i * 37 % 101;

  countEven<<<1, n>>>(in, out);
  cudaError_t error = cudaGetLastError();
  if (!error)
    error = cudaDeviceSynchronize();

  int wrong = 0;
  int even = 0;
  for (int i = 0; i < n; ++i)
    even += in[i] % 2 == 0;
  wrong += *out != even;
  std::printf("%s; %d wrong\n", cudaGetErrorString(error), wrong);
  return error || wrong;
}
