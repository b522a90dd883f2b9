// With no launch in sight, cub's template arguments give the block. A larger one would race.
// RUN: %check %s -- -DFAULT
// RUN: %silent %s
#include <cub/block/block_load.cuh>

template <int Tile> __global__ void load(const float *in, float *out) {
  using Load = cub::BlockLoad<float, Tile / 2, 2, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  __shared__ typename Load::TempStorage storage;
  __shared__ float first;
  float items[2];
  Load(storage).Load(in, items);
  if (threadIdx.x == 0)
    first = items[0];
#ifndef FAULT
  __syncthreads();
#endif
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-warp-sync]
  out[threadIdx.x] = items[0] + items[1] + first;
}

template __global__ void load<64>(const float *, float *);
