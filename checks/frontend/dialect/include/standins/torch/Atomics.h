// Stands in for ATen's atomic functions, which serve every element type.
#pragma once

#include "ATen.h"

namespace c10::standin {

/// Changes `*address` in one atomic step, and gives the old value.
template <class T, class Change> __device__ T update(T *address, Change change) {
  using Bits = std::conditional_t<
      sizeof(T) == 1, uint8_t,
      std::conditional_t<sizeof(T) == 2, uint16_t,
                         std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>>;
  Bits *bits = reinterpret_cast<Bits *>(address);
  Bits old = __atomic_load_n(bits, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(
      bits, &old, __builtin_bit_cast(Bits, T(change(__builtin_bit_cast(T, old)))), false,
      __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  return __builtin_bit_cast(T, old);
}

} // namespace c10::standin

#define SMEM_ATOMIC(name, result)                                                                  \
  template <class T> __device__ T name(T *address, std::common_type_t<T> value) {                  \
    return c10::standin::update(address, [value](T old) { return result; });                       \
  }
SMEM_ATOMIC(gpuAtomicAdd, old + value)
SMEM_ATOMIC(gpuAtomicAddNoReturn, old + value)
SMEM_ATOMIC(gpuAtomicMul, old *value)
SMEM_ATOMIC(gpuAtomicMin, value < old ? value : old)
SMEM_ATOMIC(gpuAtomicMax, old < value ? value : old)
#undef SMEM_ATOMIC

#define SMEM_ATOMIC_ADD(T)                                                                         \
  static __device__ inline T atomicAdd(T *address, T value) { return gpuAtomicAdd(address, value); }
SMEM_ATOMIC_ADD(at::Half)
SMEM_ATOMIC_ADD(at::BFloat16)
SMEM_ATOMIC_ADD(bool)
SMEM_ATOMIC_ADD(uint8_t)
SMEM_ATOMIC_ADD(int8_t)
SMEM_ATOMIC_ADD(int16_t)
SMEM_ATOMIC_ADD(int64_t)
#undef SMEM_ATOMIC_ADD

namespace at::native {
template <class T, class Index>
__device__ void fastAtomicAdd(T *tensor, Index index, Index, T value, bool) {
  gpuAtomicAdd(tensor + index, value);
}
} // namespace at::native

namespace at::cuda {
template <class T> C10_HOST_DEVICE T ATenCeilDiv(T a, T b) { return ceil_div(a, b); }
} // namespace at::cuda
