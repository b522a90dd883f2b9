// A block reads its peer's memory, and the peer may have exited by then. Needs sm_90.
#include <cstdio>
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

__global__ void __cluster_dims__(2, 1, 1) swapHalves(const int *in, int *out) {
  __shared__ int half[128];
  cg::cluster_group cluster = cg::this_cluster();
  const int i = blockIdx.x * 128 + threadIdx.x;
  half[threadIdx.x] = in[i];
  cluster.sync();
  const int *peer = cluster.map_shared_rank(half, cluster.block_rank() ^ 1);
  out[i] = peer[threadIdx.x];
}

int main() {
  const int n = 256;
  int *in, *out;
  if (cudaMallocHost(&in, n * sizeof(int)) || cudaMallocHost(&out, n * sizeof(int)))
    return 2;
  for (int i = 0; i < n; ++i)
    in[i] = i * 37 % 101;

  swapHalves<<<2, n / 2>>>(in, out);
  cudaError_t error = cudaGetLastError();
  if (!error)
    error = cudaDeviceSynchronize();

  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != in[i ^ 128];
  std::printf("%s; %d wrong\n", cudaGetErrorString(error), wrong);
  return error || wrong;
}
