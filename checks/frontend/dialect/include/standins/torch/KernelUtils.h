// Stands in for ATen's grid-stride loop and the launch shape that goes with it.
#pragma once

#include "ATen.h"

#define CUDA_KERNEL_LOOP_TYPE(i, n, Index)                                                         \
  for (Index i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)
#define CUDA_KERNEL_LOOP(i, n) CUDA_KERNEL_LOOP_TYPE(i, n, int)

namespace at::cuda::detail {
constexpr int CUDA_NUM_THREADS = 1024;
inline int GET_BLOCKS(int64_t count, int64_t threads = CUDA_NUM_THREADS) {
  return ceil_div(count, threads);
}
} // namespace at::cuda::detail
