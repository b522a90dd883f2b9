// libcu++'s shared objects have constructors, and CUB needs placement new and names that CUDA 13
// removed.
// RUN: %statuses %s -- -DWAIT= | FileCheck %s --check-prefixes=RACE,CHECK --implicit-check-not=finding
// RUN: %statuses %s -- '-DWAIT=ready.arrive_and_wait()' | FileCheck %s --implicit-check-not=finding
// RUN: %if cuda-12 %{ %statuses %s --cuda-path=%cuda12 -- '-DWAIT=ready.arrive_and_wait()' | FileCheck %s --implicit-check-not=finding %}

#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cuda/barrier>

template <int Threads> __global__ void exchange(int *out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> ready;
  __shared__ int s[Threads];
  if (threadIdx.x == 0)
    init(&ready, Threads);
  __syncthreads();
  s[threadIdx.x] = threadIdx.x;
  WAIT;
  // RACE: finding libraries.cu:[[@LINE+1]] smem-missing-sync
  out[threadIdx.x] = s[Threads - 1 - threadIdx.x];
}

__global__ void largest(int *data) {
  using Load = cub::BlockLoad<int, 64, 2, cub::BLOCK_LOAD_TRANSPOSE>;
  using Reduce = cub::BlockReduce<int, 64>;
  __shared__ Load::TempStorage loading;
  __shared__ Reduce::TempStorage reducing;
  int items[2];
  Load(loading).Load(data, items);
  const int result = Reduce(reducing).Reduce(items, cub::Max());
  if (threadIdx.x == 0)
    data[0] = result;
}

void launch(int *data) {
  exchange<64><<<1, 64>>>(data);
  largest<<<1, 64>>>(data);
}

// CHECK: kernel exchange checked
// CHECK: kernel largest checked
