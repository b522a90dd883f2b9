// The bfloat16 types.
#pragma once

#include "cuda_fp16.h"

struct __align__(2) __nv_bfloat16_raw {
  unsigned short x;
};
struct __align__(4) __nv_bfloat162_raw {
  unsigned short x, y;
};
SMEM_FLOAT16_TYPES(__nv_bfloat16, __nv_bfloat162, bfloat16, bfloat162, "bf16")
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
SMEM_FLOAT16_OPERATORS(__nv_bfloat16, )
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
SMEM_FLOAT16_OPERATORS(__nv_bfloat162, 2)
#endif

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
