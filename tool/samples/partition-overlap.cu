// The tile has a halo of two elements, and the next partition starts as if it had none.
#include <cstdio>

__global__ void smooth(const int *in, int *out, int n) {
  extern __shared__ int pool[];
  int *tile = pool;
  int *gains = pool + n;
  const int t = threadIdx.x;
  gains[t] = t + 1;
  __syncthreads();
  tile[t + 1] = in[t];
  if (t < 2)
    tile[t * (n + 1)] = 0;
  __syncthreads();
  out[t] = (tile[t] + tile[t + 2]) * gains[t];
}

int main() {
  const int n = 128;
  int *in, *out;
  if (cudaMallocHost(&in, n * sizeof(int)) || cudaMallocHost(&out, n * sizeof(int)))
    return 2;
  for (int i = 0; i < n; ++i)
    in[i] = i * 37 % 101;

  smooth<<<1, n, 2 * n * sizeof(int)>>>(in, out, n);
  cudaError_t error = cudaGetLastError();
  if (!error)
    error = cudaDeviceSynchronize();

  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != ((i > 0 ? in[i - 1] : 0) + (i + 1 < n ? in[i + 1] : 0)) * (i + 1);
  std::printf("%s; %d wrong\n", cudaGetErrorString(error), wrong);
  return error || wrong;
}
