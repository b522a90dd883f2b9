// nvcc's predefined macros and qualifiers. For __NVCC__, see SourceFiles.cpp.
#pragma once

#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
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

// These only tune the generated code.
#undef __maxnreg__
#define __maxnreg__(...)
#undef __inline_hint__
#define __inline_hint__
#undef __nv_pure__
#define __nv_pure__
