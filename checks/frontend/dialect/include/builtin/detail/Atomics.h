// The atomic functions, at each scope, in terms of Clang's.
#pragma once

#define SMEM_SCOPES(define, ...)                                                                   \
  define(, __VA_ARGS__) define(_block, __VA_ARGS__) define(_system, __VA_ARGS__)
#define SMEM_UPDATE(scope, operation, T, tag)                                                      \
  __device__ inline T atomic##operation##scope(T *address, T value) {                              \
    return __##tag##Atomic##operation##scope(address, value);                                      \
  }
#define SMEM_SUBTRACT(scope, T)                                                                    \
  __device__ inline T atomicSub##scope(T *address, T value) {                                      \
    return atomicAdd##scope(address, T(0u - value));                                               \
  }
#define SMEM_COMPARE(scope, T, tag)                                                                \
  __device__ inline T atomicCAS##scope(T *address, T expected, T value) {                          \
    return __##tag##AtomicCAS##scope(address, expected, value);                                    \
  }
#define SMEM_INTEGERS(operation)                                                                   \
  SMEM_SCOPES(SMEM_UPDATE, operation, int, i)                                                      \
  SMEM_SCOPES(SMEM_UPDATE, operation, unsigned, u)                                                 \
  SMEM_SCOPES(SMEM_UPDATE, operation, unsigned long long, ull)

// clang-format off: one row for each overload.
SMEM_INTEGERS(Add)
SMEM_INTEGERS(Exch)
SMEM_INTEGERS(Min)
SMEM_INTEGERS(Max)
SMEM_INTEGERS(And)
SMEM_INTEGERS(Or)
SMEM_INTEGERS(Xor)
SMEM_SCOPES(SMEM_UPDATE, Add, float, f)
SMEM_SCOPES(SMEM_UPDATE, Add, double, d)
SMEM_SCOPES(SMEM_UPDATE, Exch, float, f)
SMEM_SCOPES(SMEM_UPDATE, Min, long long, ill)
SMEM_SCOPES(SMEM_UPDATE, Max, long long, ill)
SMEM_SCOPES(SMEM_UPDATE, And, long long, ll)
SMEM_SCOPES(SMEM_UPDATE, Or, long long, ll)
SMEM_SCOPES(SMEM_UPDATE, Xor, long long, ll)
SMEM_SCOPES(SMEM_UPDATE, Inc, unsigned, u)
SMEM_SCOPES(SMEM_UPDATE, Dec, unsigned, u)
SMEM_SCOPES(SMEM_SUBTRACT, int)
SMEM_SCOPES(SMEM_SUBTRACT, unsigned)
SMEM_SCOPES(SMEM_COMPARE, int, i)
SMEM_SCOPES(SMEM_COMPARE, unsigned, u)
SMEM_SCOPES(SMEM_COMPARE, unsigned short, us)
SMEM_SCOPES(SMEM_COMPARE, unsigned long long, ull)
// clang-format on

#undef SMEM_INTEGERS
#undef SMEM_COMPARE
#undef SMEM_SUBTRACT
#undef SMEM_UPDATE
#undef SMEM_SCOPES
