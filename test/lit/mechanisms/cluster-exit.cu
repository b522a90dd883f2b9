// A peer's shared memory is there only until the peer exits.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90
#include "Inputs/harness.h"
#include <cooperative_groups.h>

__global__ void __cluster_dims__(2, 1, 1) swapBlocks(const int *in, int *out) {
  __shared__ int line[64];
  auto cluster = cooperative_groups::this_cluster();
  const int i = blockIdx.x * 64 + threadIdx.x;
  int *peer = cluster.map_shared_rank(line, cluster.block_rank() ^ 1);
  line[threadIdx.x] = in[i];
  cluster.sync();
  // CHECK: :[[@LINE+1]]:{{.*}} from having exited [smem-cluster-lifetime]
  out[i] = peer[threadIdx.x];
#ifndef FAULT
  cluster.sync();
#endif
}

int main() {
  int *out = input();
  swapBlocks<<<2, 64>>>(input(), out);
  return compare(out, 128, [](int i) { return i ^ 64; });
}
