// Each thread reads what another wrote, with no barrier between.
#include <cstdio>

__global__ void reverse(const int *in, int *out) {
  __shared__ int tile[256];
  const int t = threadIdx.x;
  tile[t] = in[t];
  out[t] = tile[255 - t];
}

int main() {
  const int n = 256;
  int *in, *out;
  if (cudaMallocHost(&in, n * sizeof(int)) || cudaMallocHost(&out, n * sizeof(int)))
    return 2;
  for (int i = 0; i < n; ++i)
    in[i] = i * 37 % 101;

  reverse<<<1, n>>>(in, out);
  cudaError_t error = cudaGetLastError();
  if (!error)
    error = cudaDeviceSynchronize();

  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != in[n - 1 - i];
  std::printf("%s; %d wrong\n", cudaGetErrorString(error), wrong);
  return error || wrong;
}
