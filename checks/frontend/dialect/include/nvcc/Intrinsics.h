// Device intrinsics that Clang's CUDA headers lack.
#pragma once

// A cache hint does not change what is read or written. Being templates, these yield to any
// overload that a header does declare.
#define __SMEM_TIDY_LOAD(Name)                                                                     \
  template <class _Value> static inline __device__ _Value Name(const _Value *__from) {             \
    return *__from;                                                                                \
  }
#define __SMEM_TIDY_STORE(Name)                                                                    \
  template <class _Value>                                                                          \
  static inline __device__ void Name(_Value *__to, __remove_cv(_Value) __value) {                  \
    *__to = __value;                                                                               \
  }

__SMEM_TIDY_LOAD(__ldca)
__SMEM_TIDY_LOAD(__ldcg)
__SMEM_TIDY_LOAD(__ldcs)
__SMEM_TIDY_LOAD(__ldcv)
__SMEM_TIDY_LOAD(__ldlu)
__SMEM_TIDY_STORE(__stcg)
__SMEM_TIDY_STORE(__stcs)
__SMEM_TIDY_STORE(__stwb)
__SMEM_TIDY_STORE(__stwt)

#undef __SMEM_TIDY_STORE
#undef __SMEM_TIDY_LOAD

template <class = void> static inline __device__ float __tanhf(float __x) { return tanhf(__x); }

// Blackwell's arithmetic on pairs, which nvcc lets an unused template name on any GPU.
// Rounding modes are ignored.
#define __SMEM_TIDY_PAIRS(Mode)                                                                    \
  template <class = void> static inline __device__ float2 __fadd2_##Mode(float2 __a, float2 __b) { \
    return {__a.x + __b.x, __a.y + __b.y};                                                         \
  }                                                                                                \
  template <class = void> static inline __device__ float2 __fmul2_##Mode(float2 __a, float2 __b) { \
    return {__a.x * __b.x, __a.y * __b.y};                                                         \
  }                                                                                                \
  template <class = void>                                                                          \
  static inline __device__ float2 __ffma2_##Mode(float2 __a, float2 __b, float2 __c) {             \
    return {__a.x * __b.x + __c.x, __a.y * __b.y + __c.y};                                         \
  }
__SMEM_TIDY_PAIRS(rn)
__SMEM_TIDY_PAIRS(rz)
__SMEM_TIDY_PAIRS(rd)
__SMEM_TIDY_PAIRS(ru)
#undef __SMEM_TIDY_PAIRS

// nvcc's atomic builtins are GCC's with a scope, which is left at the widest.
#ifndef __nv_atomic_load_n
#define __NV_ATOMIC_RELAXED __ATOMIC_RELAXED
#define __NV_ATOMIC_CONSUME __ATOMIC_CONSUME
#define __NV_ATOMIC_ACQUIRE __ATOMIC_ACQUIRE
#define __NV_ATOMIC_RELEASE __ATOMIC_RELEASE
#define __NV_ATOMIC_ACQ_REL __ATOMIC_ACQ_REL
#define __NV_ATOMIC_SEQ_CST __ATOMIC_SEQ_CST
#define __nv_atomic_load_n(Place, Order, ...) __atomic_load_n(Place, Order)
#define __nv_atomic_store_n(Place, Value, Order, ...) __atomic_store_n(Place, Value, Order)
#define __nv_atomic_exchange_n(Place, Value, Order, ...) __atomic_exchange_n(Place, Value, Order)
#define __nv_atomic_fetch_add(Place, Value, Order, ...) __atomic_fetch_add(Place, Value, Order)
#define __nv_atomic_fetch_sub(Place, Value, Order, ...) __atomic_fetch_sub(Place, Value, Order)
#define __nv_atomic_fetch_and(Place, Value, Order, ...) __atomic_fetch_and(Place, Value, Order)
#define __nv_atomic_fetch_or(Place, Value, Order, ...) __atomic_fetch_or(Place, Value, Order)
#define __nv_atomic_fetch_xor(Place, Value, Order, ...) __atomic_fetch_xor(Place, Value, Order)
#define __nv_atomic_fetch_min(Place, Value, Order, ...) __atomic_fetch_min(Place, Value, Order)
#define __nv_atomic_fetch_max(Place, Value, Order, ...) __atomic_fetch_max(Place, Value, Order)
#define __nv_atomic_load(Place, Result, Order, ...) __atomic_load(Place, Result, Order)
#define __nv_atomic_store(Place, Value, Order, ...) __atomic_store(Place, Value, Order)
#define __nv_atomic_exchange(Place, Value, Result, Order, ...)                                     \
  __atomic_exchange(Place, Value, Result, Order)
#define __nv_atomic_add(Place, Value, Order, ...) (void)__atomic_fetch_add(Place, Value, Order)
#define __nv_atomic_sub(Place, Value, Order, ...) (void)__atomic_fetch_sub(Place, Value, Order)
#define __nv_atomic_and(Place, Value, Order, ...) (void)__atomic_fetch_and(Place, Value, Order)
#define __nv_atomic_or(Place, Value, Order, ...) (void)__atomic_fetch_or(Place, Value, Order)
#define __nv_atomic_xor(Place, Value, Order, ...) (void)__atomic_fetch_xor(Place, Value, Order)
#define __nv_atomic_min(Place, Value, Order, ...) (void)__atomic_fetch_min(Place, Value, Order)
#define __nv_atomic_max(Place, Value, Order, ...) (void)__atomic_fetch_max(Place, Value, Order)
#define __nv_atomic_compare_exchange_n(Place, Expected, Value, Weak, Success, Failure, ...)        \
  __atomic_compare_exchange_n(Place, Expected, Value, Weak, Success, Failure)
#define __nv_atomic_thread_fence(Order, ...) __atomic_thread_fence(Order)
#endif
