// nvcc lets host code call min and max unqualified, with operands of mixed types.
#pragma once

#define __SMEM_TIDY_MIN_MAX(Result, Left, Right)                                                   \
  static inline Result min(Left __a, Right __b) {                                                  \
    return (Result)__b < (Result)__a ? (Result)__b : (Result)__a;                                  \
  }                                                                                                \
  static inline Result max(Left __a, Right __b) {                                                  \
    return (Result)__a < (Result)__b ? (Result)__b : (Result)__a;                                  \
  }
#define __SMEM_TIDY_MIN_MAX_MIXED(Narrow, Wide)                                                    \
  __SMEM_TIDY_MIN_MAX(Narrow, Narrow, Narrow)                                                      \
  __SMEM_TIDY_MIN_MAX(Wide, Wide, Wide)                                                            \
  __SMEM_TIDY_MIN_MAX(Wide, Narrow, Wide)                                                          \
  __SMEM_TIDY_MIN_MAX(Wide, Wide, Narrow)

__SMEM_TIDY_MIN_MAX_MIXED(int, unsigned)
__SMEM_TIDY_MIN_MAX_MIXED(long, unsigned long)
__SMEM_TIDY_MIN_MAX_MIXED(long long, unsigned long long)
__SMEM_TIDY_MIN_MAX_MIXED(float, double)

#undef __SMEM_TIDY_MIN_MAX_MIXED
#undef __SMEM_TIDY_MIN_MAX
