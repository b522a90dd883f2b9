// The vector types, dim3 and the thread's coordinates.
#pragma once

#include <__clang_cuda_builtin_vars.h>

// Two and four elements are aligned to their whole size, up to 16 bytes; one and three are not.
#define SMEM_VECTORS(name, T)                                                                      \
  struct name##1 { T x; };                                                                         \
  struct __align__(2 * sizeof(T)) name##2 { T x, y; };                                             \
  struct name##3 { T x, y, z; };                                                                   \
  struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };                  \
  __host__ __device__ inline name##1 make_##name##1(T x) { return {x}; }                           \
  __host__ __device__ inline name##2 make_##name##2(T x, T y) { return {x, y}; }                   \
  __host__ __device__ inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }           \
  __host__ __device__ inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
SMEM_VECTORS(char, signed char)
SMEM_VECTORS(uchar, unsigned char)
SMEM_VECTORS(short, short)
SMEM_VECTORS(ushort, unsigned short)
SMEM_VECTORS(int, int)
SMEM_VECTORS(uint, unsigned)
SMEM_VECTORS(long, long)
SMEM_VECTORS(ulong, unsigned long)
SMEM_VECTORS(longlong, long long)
SMEM_VECTORS(ulonglong, unsigned long long)
SMEM_VECTORS(float, float)
SMEM_VECTORS(double, double)
#undef SMEM_VECTORS

struct dim3 {
  unsigned x, y, z;
  __host__ __device__ constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1)
      : x(vx), y(vy), z(vz) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ constexpr operator uint3() const { return {x, y, z}; }
};

#define SMEM_COORDINATES(name)                                                                     \
  __device__ inline __cuda_builtin_##name##_t::operator dim3() const { return {x, y, z}; }         \
  __device__ inline __cuda_builtin_##name##_t::operator uint3() const { return {x, y, z}; }
SMEM_COORDINATES(threadIdx)
SMEM_COORDINATES(blockIdx)
SMEM_COORDINATES(blockDim)
SMEM_COORDINATES(gridDim)
#undef SMEM_COORDINATES
