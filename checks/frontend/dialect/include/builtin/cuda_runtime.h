// What every CUDA file sees when there is no toolkit. The device functions are Clang's own
// wherever it has them, so a kernel lowers to the same IR with and without a toolkit.
#pragma once

#define __CUDACC__
#define CUDA_VERSION 12080
#define CUDART_VERSION CUDA_VERSION

// Helper headers test the toolkit's include guards before they name the runtime API.
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__

// These make the standard math functions device functions, and must precede <cmath>.
#include <__clang_cuda_math_forward_declares.h>

#include <climits>
#include <cmath>
#include <cstdlib>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __device__
#define __grid_constant__ __attribute__((grid_constant))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))
#define __maxnreg__(count)
#define CUDART_CB
#define CUDARTAPI

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;

// clang-format off: each of these needs the ones before it.
#include "detail/Vectors.h"
#include "detail/RuntimeTypes.h"
#include "detail/RuntimeFunctions.h"
#include <__clang_cuda_libdevice_declares.h>
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>
#include <__clang_cuda_cmath.h>
#include <__clang_cuda_intrinsics.h>
#include <__clang_cuda_complex_builtins.h>
#include "detail/Atomics.h"
#include "detail/DeviceFunctions.h"
// clang-format on
