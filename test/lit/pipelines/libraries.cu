// The habits of template libraries hide no fault, and leave no kernel partial.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/either.h"
#include <cooperative_groups.h>

#if defined(__clang__) && defined(__CUDA__)
#define UNSUPPORTED_COMPILER
#endif

template <int Layers> __device__ int zero(int x) {
  if constexpr (Layers == 0)
    return x - x;
  else
    return zero<Layers - 1>(x) + zero<Layers - 1>(x + 1);
}

__device__ unsigned rotateLeft(unsigned x, int by);
__device__ unsigned rotateRight(unsigned x, int by) { return by > 0 ? x >> by | x << (32 - by) : rotateLeft(x, -by); }
__device__ unsigned rotateLeft(unsigned x, int by) { return by > 0 ? x << by | x >> (32 - by) : rotateRight(x, -by); }

__device__ void store(int *to, int value) {
#if __CUDA_ARCH__ >= 1200
  asm volatile("st.shared::cta.b32 [%0], %1;" ::"r"(sharedAddress(to)), "r"(value));
#else
  *to = value;
#endif
}

#ifndef UNSUPPORTED_COMPILER
__global__ void layers(int *data) {
  __shared__ int tile[64];
  store(tile + threadIdx.x + zero<18>(data[0]), 1);
  EITHER(__syncthreads(), );
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
  data[threadIdx.x] = tile[rotateRight((63 - threadIdx.x) << 2, 2)];
}
void launchLayers(int *data) { layers<<<1, 64>>>(data); }
#endif

// No count can take the first loop round, nor the second twice.
__global__ void prologue(int *out, int count) {
  __shared__ unsigned long long turn;
  initBarrier(&turn, 1);
  const int ahead = count < 1 ? count : 1;
  for (int left = ahead - 1; left > 0; --left)
    arrive(&turn);
  for (int done = 0; done < ahead; ++done)
    arrive(&turn);
}
void launchPrologue(int *out, int count) { prologue<<<1, 1>>>(out, count); }

__global__ void neighbours(int *out) {
  __shared__ int tile[32];
  const auto cluster = cooperative_groups::this_cluster();
  cluster.sync();
  tile[threadIdx.x] = 1;
  EITHER(cluster.sync(), __syncthreads());
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}with no cluster barrier{{.*}}[smem-missing-sync]
  out[threadIdx.x] = cluster.map_shared_rank(tile, cluster.block_rank() ^ 1)[threadIdx.x];
  cluster.sync();
}

struct Configuration {
  cudaLaunchConfig_t launch;
  cudaLaunchAttribute attributes[1];
};

Configuration inPairs() {
  Configuration made;
  made.attributes[0].id = cudaLaunchAttributeClusterDimension;
  made.attributes[0].val.clusterDim = {2, 1, 1};
  made.launch = {dim3(2), dim3(32), 0, nullptr, made.attributes, 1};
  return made;
}

void launchNeighbours(int *out) {
  Configuration pairs = inPairs();
  cudaLaunchKernelEx(&pairs.launch, neighbours, out);
}
