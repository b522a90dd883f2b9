// Stands in for ATen's wrappers around the warp's functions, and for its sums.
#pragma once

#include "ATen.h"

#define SMEM_SHUFFLE(name, function, Lane)                                                         \
  template <class T>                                                                               \
  __device__ T name(T value, Lane lane, int width = warpSize, unsigned mask = ~0u) {               \
    return function(mask, at::opmath_type<T>(value), lane, width);                                 \
  }
SMEM_SHUFFLE(WARP_SHFL, __shfl_sync, int)
SMEM_SHUFFLE(WARP_SHFL_UP, __shfl_up_sync, unsigned)
SMEM_SHUFFLE(WARP_SHFL_DOWN, __shfl_down_sync, unsigned)
SMEM_SHUFFLE(WARP_SHFL_XOR, __shfl_xor_sync, int)
#undef SMEM_SHUFFLE

template <class T>
__device__ c10::complex<T> WARP_SHFL_DOWN(c10::complex<T> value, unsigned delta) {
  return {WARP_SHFL_DOWN(value.real(), delta), WARP_SHFL_DOWN(value.imag(), delta)};
}

__device__ inline unsigned ACTIVE_MASK() { return __activemask(); }
__device__ inline void WARP_SYNC(unsigned mask = ~0u) { __syncwarp(mask); }
__device__ inline unsigned WARP_BALLOT(int predicate, unsigned mask = ~0u) {
  return __ballot_sync(mask, predicate);
}
template <class T> __device__ T doLdg(const T *address) { return *address; }

namespace at::native::cuda_utils {

template <class T> __device__ T WarpReduceSum(T value) {
  for (int delta = C10_WARP_SIZE / 2; delta > 0; delta /= 2)
    value += WARP_SHFL_DOWN(value, delta);
  return value;
}

/// Gives thread 0 the block's sum. Like the real one, it has a barrier on each side of its stores
/// to `partial`, and none after its loads.
template <class T> __device__ T BlockReduceSum(T value, T *partial) {
  value = WarpReduceSum(value);
  __syncthreads();
  if (threadIdx.x % C10_WARP_SIZE == 0)
    partial[threadIdx.x / C10_WARP_SIZE] = value;
  __syncthreads();
  value = threadIdx.x < blockDim.x / C10_WARP_SIZE ? partial[threadIdx.x] : T(0);
  return threadIdx.x < C10_WARP_SIZE ? WarpReduceSum(value) : value;
}

} // namespace at::native::cuda_utils
