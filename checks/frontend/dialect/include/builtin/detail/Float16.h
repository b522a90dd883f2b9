// Generates a 16-bit floating type, its pair and their functions. Rounding has no body: to the
// analysis, a result is some function of the operands, and only moves of bits need to be exact.
#pragma once

#include <type_traits>

#define SMEM_INLINE __host__ __device__ inline
#define SMEM_OPAQUE __host__ __device__ __attribute__((const))

#define SMEM_FLOAT16_TYPES(One, Two, one, two, ptx)                                                \
  SMEM_OPAQUE unsigned short __bits_of_##one(float);                                               \
  SMEM_OPAQUE float __value_of_##one(unsigned short);                                              \
  struct __align__(2) One {                                                                        \
    unsigned short __x;                                                                            \
    One() = default;                                                                               \
    SMEM_INLINE constexpr One(const One##_raw &raw) : __x(raw.x) {}                                \
    template <class T, class = typename std::enable_if<std::is_arithmetic<T>::value>::type>        \
    SMEM_INLINE One(T value) : __x(__bits_of_##one(value)) {}                                      \
    SMEM_INLINE volatile One &operator=(const One##_raw &raw) volatile {                           \
      __x = raw.x;                                                                                 \
      return *this;                                                                                \
    }                                                                                              \
    SMEM_INLINE operator One##_raw() const { return {__x}; }                                       \
    SMEM_INLINE operator float() const { return __value_of_##one(__x); }                           \
  };                                                                                               \
  struct __align__(4) Two {                                                                        \
    One x, y;                                                                                      \
    Two() = default;                                                                               \
    SMEM_INLINE constexpr Two(const One &low, const One &high) : x(low), y(high) {}                \
    SMEM_INLINE Two(const Two##_raw &raw) : x(One##_raw{raw.x}), y(One##_raw{raw.y}) {}            \
    SMEM_INLINE operator Two##_raw() const { return {x.__x, y.__x}; }                              \
  };                                                                                               \
  SMEM_FLOAT16_CONVERSIONS(One, Two, one, two)                                                     \
  SMEM_FLOAT16_MATH(One, Two)                                                                      \
  SMEM_FLOAT16_EXCHANGES(One, uint16_t, "h", ptx)                                                  \
  SMEM_FLOAT16_EXCHANGES(Two, uint32_t, "r", ptx "x2")

#define SMEM_FLOAT16_INTEGER(One, one, mode, T, tag)                                               \
  SMEM_INLINE One __##tag##2##one##mode(T a) { return a; }                                         \
  SMEM_INLINE T __##one##2##tag##mode(One a) { return float(a); }

#define SMEM_FLOAT16_ROUNDED(One, one, mode)                                                       \
  SMEM_INLINE One __float2##one##mode(float a) { return a; }                                       \
  SMEM_FLOAT16_INTEGER(One, one, mode, short, short)                                               \
  SMEM_FLOAT16_INTEGER(One, one, mode, unsigned short, ushort)                                     \
  SMEM_FLOAT16_INTEGER(One, one, mode, int, int)                                                   \
  SMEM_FLOAT16_INTEGER(One, one, mode, unsigned, uint)                                             \
  SMEM_FLOAT16_INTEGER(One, one, mode, long long, ll)

#define SMEM_FLOAT16_CONVERSIONS(One, Two, one, two)                                               \
  SMEM_FLOAT16_ROUNDED(One, one, _rn)                                                              \
  SMEM_FLOAT16_ROUNDED(One, one, _rz)                                                              \
  SMEM_FLOAT16_ROUNDED(One, one, _rd)                                                              \
  SMEM_FLOAT16_ROUNDED(One, one, _ru)                                                              \
  SMEM_INLINE One __float2##one(float a) { return a; }                                             \
  SMEM_INLINE One __double2##one(double a) { return a; }                                           \
  SMEM_INLINE float __##one##2float(One a) { return a; }                                           \
  SMEM_INLINE One __ushort_as_##one(unsigned short a) { return One##_raw{a}; }                     \
  SMEM_INLINE One __short_as_##one(short a) { return __ushort_as_##one(a); }                       \
  SMEM_INLINE unsigned short __##one##_as_ushort(One a) { return a.__x; }                          \
  SMEM_INLINE short __##one##_as_short(One a) { return a.__x; }                                    \
  SMEM_INLINE Two make_##two(One a, One b) { return {a, b}; }                                      \
  SMEM_INLINE Two __halves2##two(One a, One b) { return {a, b}; }                                  \
  SMEM_INLINE Two __##one##2##two(One a) { return {a, a}; }                                        \
  SMEM_INLINE Two __float2##two##_rn(float a) { return {a, a}; }                                   \
  SMEM_INLINE Two __floats2##two##_rn(float a, float b) { return {a, b}; }                         \
  SMEM_INLINE Two __float22##two##_rn(float2 a) { return {a.x, a.y}; }                             \
  SMEM_INLINE float2 __##two##2float2(Two a) { return {a.x, a.y}; }                                \
  SMEM_INLINE One __low2##one(Two a) { return a.x; }                                               \
  SMEM_INLINE One __high2##one(Two a) { return a.y; }                                              \
  SMEM_INLINE float __low2float(Two a) { return a.x; }                                             \
  SMEM_INLINE float __high2float(Two a) { return a.y; }                                            \
  SMEM_INLINE Two __low2##two(Two a) { return {a.x, a.x}; }                                        \
  SMEM_INLINE Two __high2##two(Two a) { return {a.y, a.y}; }                                       \
  SMEM_INLINE Two __lows2##two(Two a, Two b) { return {a.x, b.x}; }                                \
  SMEM_INLINE Two __highs2##two(Two a, Two b) { return {a.y, b.y}; }                               \
  SMEM_INLINE Two __lowhigh2highlow(Two a) { return {a.y, a.x}; }

#define SMEM_FLOAT16_UNARY(One, Two, single, paired)                                               \
  SMEM_OPAQUE float __value_of_##single(float);                                                    \
  SMEM_INLINE One single(One a) { return __value_of_##single(a); }                                 \
  SMEM_INLINE Two paired(Two a) { return {single(a.x), single(a.y)}; }

#define SMEM_FLOAT16_BINARY(One, Two, single, paired, result)                                      \
  SMEM_INLINE One single(One first, One second) {                                                  \
    const float a = first, b = second;                                                             \
    return result;                                                                                 \
  }                                                                                                \
  SMEM_INLINE Two paired(Two a, Two b) { return {single(a.x, b.x), single(a.y, b.y)}; }

#define SMEM_FLOAT16_COMPARISON(One, Two, name, op)                                                \
  SMEM_INLINE bool __h##name(One a, One b) { return float(a) op float(b); }                        \
  SMEM_INLINE Two __h##name##2(Two a, Two b) {                                                     \
    return {__h##name(a.x, b.x), __h##name(a.y, b.y)};                                             \
  }                                                                                                \
  SMEM_INLINE bool __hb##name##2(Two a, Two b) {                                                   \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                             \
  }                                                                                                \
  SMEM_INLINE unsigned __h##name##2_mask(Two a, Two b) {                                           \
    return __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u;                      \
  }

#define SMEM_FLOAT16_MATH(One, Two)                                                                \
  SMEM_FLOAT16_BINARY(One, Two, __hadd, __hadd2, a + b)                                            \
  SMEM_FLOAT16_BINARY(One, Two, __hsub, __hsub2, a - b)                                            \
  SMEM_FLOAT16_BINARY(One, Two, __hmul, __hmul2, a *b)                                             \
  SMEM_FLOAT16_BINARY(One, Two, __hdiv, __h2div, a / b)                                            \
  SMEM_FLOAT16_BINARY(One, Two, __hadd_rn, __hadd2_rn, a + b)                                      \
  SMEM_FLOAT16_BINARY(One, Two, __hsub_rn, __hsub2_rn, a - b)                                      \
  SMEM_FLOAT16_BINARY(One, Two, __hmul_rn, __hmul2_rn, a *b)                                       \
  SMEM_FLOAT16_BINARY(One, Two, __hmin, __hmin2, b < a ? b : a)                                    \
  SMEM_FLOAT16_BINARY(One, Two, __hmax, __hmax2, a < b ? b : a)                                    \
  SMEM_FLOAT16_UNARY(One, Two, __hneg, __hneg2)                                                    \
  SMEM_FLOAT16_UNARY(One, Two, __habs, __habs2)                                                    \
  SMEM_FLOAT16_UNARY(One, Two, hexp, h2exp)                                                        \
  SMEM_FLOAT16_UNARY(One, Two, hexp2, h2exp2)                                                      \
  SMEM_FLOAT16_UNARY(One, Two, hlog, h2log)                                                        \
  SMEM_FLOAT16_UNARY(One, Two, hlog2, h2log2)                                                      \
  SMEM_FLOAT16_UNARY(One, Two, hsqrt, h2sqrt)                                                      \
  SMEM_FLOAT16_UNARY(One, Two, hrsqrt, h2rsqrt)                                                    \
  SMEM_FLOAT16_UNARY(One, Two, hrcp, h2rcp)                                                        \
  SMEM_FLOAT16_UNARY(One, Two, hsin, h2sin)                                                        \
  SMEM_FLOAT16_UNARY(One, Two, hcos, h2cos)                                                        \
  SMEM_FLOAT16_UNARY(One, Two, htanh, h2tanh)                                                      \
  SMEM_FLOAT16_UNARY(One, Two, hfloor, h2floor)                                                    \
  SMEM_FLOAT16_UNARY(One, Two, hceil, h2ceil)                                                      \
  SMEM_FLOAT16_UNARY(One, Two, hrint, h2rint)                                                      \
  SMEM_FLOAT16_UNARY(One, Two, htrunc, h2trunc)                                                    \
  SMEM_INLINE One __hfma(One a, One b, One c) { return __hadd(__hmul(a, b), c); }                  \
  SMEM_INLINE Two __hfma2(Two a, Two b, Two c) { return __hadd2(__hmul2(a, b), c); }               \
  SMEM_FLOAT16_COMPARISON(One, Two, eq, ==)                                                        \
  SMEM_FLOAT16_COMPARISON(One, Two, ne, !=)                                                        \
  SMEM_FLOAT16_COMPARISON(One, Two, lt, <)                                                         \
  SMEM_FLOAT16_COMPARISON(One, Two, le, <=)                                                        \
  SMEM_FLOAT16_COMPARISON(One, Two, gt, >)                                                         \
  SMEM_FLOAT16_COMPARISON(One, Two, ge, >=)                                                        \
  SMEM_INLINE bool __hisnan(One a) { return __builtin_isnan(float(a)); }                           \
  SMEM_INLINE int __hisinf(One a) { return __builtin_isinf_sign(float(a)); }

#define SMEM_FLOAT16_SHUFFLE(T, Bits, name, Lane)                                                  \
  __device__ inline T name(unsigned mask, T value, Lane lane, int width = warpSize) {              \
    return __builtin_bit_cast(                                                                     \
        T, Bits(name(mask, int(__builtin_bit_cast(Bits, value)), lane, width)));                   \
  }

#define SMEM_FLOAT16_EXCHANGES(T, Bits, constraint, ptx)                                           \
  SMEM_FLOAT16_SHUFFLE(T, Bits, __shfl_sync, int)                                                  \
  SMEM_FLOAT16_SHUFFLE(T, Bits, __shfl_up_sync, unsigned)                                          \
  SMEM_FLOAT16_SHUFFLE(T, Bits, __shfl_down_sync, unsigned)                                        \
  SMEM_FLOAT16_SHUFFLE(T, Bits, __shfl_xor_sync, int)                                              \
  __device__ inline T __ldg(const T *address) { return *address; }                                 \
  __device__ inline T atomicAdd(T *address, T value) {                                             \
    Bits old;                                                                                      \
    asm volatile("atom.add.noftz." ptx " %0, [%1], %2;"                                            \
                 : "=" constraint(old)                                                             \
                 : "l"(address), constraint(__builtin_bit_cast(Bits, value))                       \
                 : "memory");                                                                      \
    return __builtin_bit_cast(T, old);                                                             \
  }

#define SMEM_FLOAT16_OPERATOR(T, op, function)                                                     \
  SMEM_INLINE T operator op(const T &a, const T &b) { return function(a, b); }                     \
  SMEM_INLINE T &operator op## = (T & a, const T &b) { return a = function(a, b); }

// Single values are compared through their conversion to float.
#define SMEM_FLOAT16_OPERATORS(T, n)                                                               \
  SMEM_FLOAT16_OPERATOR(T, +, __hadd##n)                                                           \
  SMEM_FLOAT16_OPERATOR(T, -, __hsub##n)                                                           \
  SMEM_FLOAT16_OPERATOR(T, *, __hmul##n)                                                           \
  SMEM_FLOAT16_OPERATOR(T, /, __h##n##div)                                                         \
  SMEM_INLINE T operator-(const T &a) { return __hneg##n(a); }
