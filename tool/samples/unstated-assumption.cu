// The kernel holds 256 values and is handed 16,384. The launcher should turn that size away, so
// that its caller falls back on the CPU.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#define REQUIRE(condition) if (!(condition)) return false

__global__ void reverseAll(int *data, int n) {
  __shared__ int stage[256];
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    stage[n - 1 - i] = data[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    data[i] = stage[i];
}

bool reverseOnGpu(int *data, int n) {
  REQUIRE(data != nullptr);
  reverseAll<<<1, 128>>>(data, n);
  return true;
}

int main() {
  const char *setting = std::getenv("COUNT");
  const int n = std::atoi(setting ? setting : "16384");
  int *data;
  if (cudaMallocHost(&data, n * sizeof(int)))
    return 2;
  for (int i = 0; i < n; ++i)
    data[i] = i;

  if (!reverseOnGpu(data, n))
    std::reverse(data, data + n);
  const cudaError_t error = cudaDeviceSynchronize();

  int wrong = 0;
  for (int i = 0; i < n && !error; ++i)
    wrong += data[i] != n - 1 - i;
  std::printf("%s; %d wrong\n", cudaGetErrorString(error), wrong);
  return error || wrong;
}
