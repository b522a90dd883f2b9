// A block barrier does not order a peer's writes.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/harness.h"
#include <cooperative_groups.h>

__global__ void __cluster_dims__(2, 1, 1) swapBlocks(const int *in, int *out) {
  __shared__ int line[64];
  auto cluster = cooperative_groups::this_cluster();
  const int i = blockIdx.x * 64 + threadIdx.x;
  int *peer = cluster.map_shared_rank(line, cluster.block_rank() ^ 1);
  cluster.sync();
  peer[threadIdx.x] = in[i];
#ifdef FAULT
  __syncthreads();
#else
  cluster.sync();
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} with no cluster barrier after {{.*}}[smem-missing-sync]
  out[i] = line[threadIdx.x];
  cluster.sync();
}

int main() {
  int *out = input();
  swapBlocks<<<2, 64>>>(input(), out);
  return compare(out, 128, [](int i) { return i ^ 64; });
}
