// Stands in for ATen's wrappers around the warp's functions.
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

__device__ inline unsigned ACTIVE_MASK() { return __activemask(); }
__device__ inline void WARP_SYNC(unsigned mask = ~0u) { __syncwarp(mask); }
__device__ inline unsigned WARP_BALLOT(int predicate, unsigned mask = ~0u) {
  return __ballot_sync(mask, predicate);
}
template <class T> __device__ T doLdg(const T *address) { return *address; }
