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
