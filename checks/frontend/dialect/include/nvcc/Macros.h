// nvcc's predefined macros and qualifiers. For __NVCC__, see SourceFiles.cpp.
#pragma once

#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#endif
// Clang gives it no value.
#undef __CUDACC__
#define __CUDACC__ 1
#define __CUDA_API_VER_MAJOR__ __CUDACC_VER_MAJOR__
#define __CUDA_API_VER_MINOR__ __CUDACC_VER_MINOR__
#define __NVCC_DIAG_PRAGMA_SUPPORT__ 1
#define CUDA_DOUBLE_MATH_FUNCTIONS 1
#if CUDART_VERSION >= 12080
#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1
#endif

#ifndef __CUDACC_EXTENDED_LAMBDA__
#define __CUDACC_EXTENDED_LAMBDA__ 1
#endif

#if __CUDA_ARCH__ >= 900
#define _CG_CLUSTER_INTRINSICS_AVAILABLE
#endif

// Clang ignores this qualifier, and then takes the variable for the host's.
#undef __managed__
#define __managed__ __device__

// Clang does not know this attribute. Its operands are one or two triples in parentheses.
#undef __block_size__
#define SMEM_TIDY_SIDES(...) __VA_ARGS__
#define SMEM_TIDY_SHAPES(block, cluster, ...) SMEM_TIDY_SIDES block, SMEM_TIDY_SIDES cluster
#define __block_size__(...)                                                                        \
  __attribute__((annotate("block_size", SMEM_TIDY_SHAPES(__VA_ARGS__, (0, 0, 0)))))

// These only tune the generated code.
#undef __maxnreg__
#define __maxnreg__(...)
#undef __inline_hint__
#define __inline_hint__
#undef __nv_pure__
#define __nv_pure__
