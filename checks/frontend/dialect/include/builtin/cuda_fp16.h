// The half-precision types.
#pragma once

#include "detail/Float16.h"

struct __align__(2) __half_raw {
  unsigned short x;
};
struct __align__(4) __half2_raw {
  unsigned short x, y;
};
SMEM_FLOAT16_TYPES(__half, __half2, half, half2, "f16")
#ifndef __CUDA_NO_HALF_OPERATORS__
SMEM_FLOAT16_OPERATORS(__half, )
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
SMEM_FLOAT16_OPERATORS(__half2, 2)
#endif

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
