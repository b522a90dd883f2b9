// Generates a 16-bit floating type, its pair and their functions. Arithmetic has no body: to the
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

#define SMEM_FLOAT16_ROUNDED(One, one, mode)                                                       \
  SMEM_OPAQUE One __float2##one##mode(float), __int2##one##mode(int),                              \
      __uint2##one##mode(unsigned), __short2##one##mode(short),                                    \
      __ushort2##one##mode(unsigned short), __ll2##one##mode(long long);                           \
  SMEM_OPAQUE int __##one##2int##mode(One);                                                        \
  SMEM_OPAQUE unsigned __##one##2uint##mode(One);                                                  \
  SMEM_OPAQUE short __##one##2short##mode(One);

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

#define SMEM_FLOAT16_ARITHMETIC(T, n)                                                              \
  SMEM_OPAQUE T __hadd##n(T, T), __hsub##n(T, T), __hmul##n(T, T), __h##n##div(T, T),              \
      __hadd##n##_rn(T, T), __hsub##n##_rn(T, T), __hmul##n##_rn(T, T), __hmin##n(T, T),           \
      __hmax##n(T, T), __hfma##n(T, T, T), __hfma##n##_relu(T, T, T), __hneg##n(T), __habs##n(T),  \
      h##n##exp(T), h##n##exp2(T), h##n##log(T), h##n##log2(T), h##n##sqrt(T), h##n##rsqrt(T),     \
      h##n##rcp(T), h##n##sin(T), h##n##cos(T), h##n##tanh(T), h##n##floor(T), h##n##ceil(T),      \
      h##n##rint(T), h##n##trunc(T);

#define SMEM_FLOAT16_COMPARISON(One, Two, name, op)                                                \
  SMEM_INLINE bool __h##name(One a, One b) { return float(a) op float(b); }                        \
  SMEM_OPAQUE Two __h##name##2(Two, Two);                                                          \
  SMEM_OPAQUE bool __hb##name##2(Two, Two);                                                        \
  SMEM_OPAQUE unsigned __h##name##2_mask(Two, Two);

#define SMEM_FLOAT16_MATH(One, Two)                                                                \
  SMEM_FLOAT16_ARITHMETIC(One, )                                                                   \
  SMEM_FLOAT16_ARITHMETIC(Two, 2)                                                                  \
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
