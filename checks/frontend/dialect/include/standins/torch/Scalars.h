// PyTorch's element types, with their true sizes and alignments.
#pragma once

#include "Macros.h"
#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <limits>
#include <type_traits>

namespace c10 {

#define SMEM_MIXED(Small, op, Other, Result)                                                       \
  C10_HOST_DEVICE inline Result operator op(Small a, Other b) { return float(a) op b; }            \
  C10_HOST_DEVICE inline Result operator op(Other a, Small b) { return a op float(b); }
#define SMEM_OPERATOR(Small, op)                                                                   \
  C10_HOST_DEVICE inline Small operator op(const Small &a, const Small &b) {                       \
    return float(a) op float(b);                                                                   \
  }                                                                                                \
  C10_HOST_DEVICE inline Small &operator op## = (Small & a, const Small &b) { return a = a op b; } \
  C10_HOST_DEVICE inline float &operator op## = (float &a, const Small &b) {                       \
    return a op## = float(b);                                                                      \
  }                                                                                                \
  SMEM_MIXED(Small, op, float, float)                                                              \
  SMEM_MIXED(Small, op, double, double)                                                            \
  SMEM_MIXED(Small, op, int, Small)                                                                \
  SMEM_MIXED(Small, op, int64_t, Small)
#define SMEM_CONVERSIONS(Small, Bits)                                                              \
  C10_HOST_DEVICE __attribute__((const)) Bits bits_of_##Small(float);                              \
  C10_HOST_DEVICE __attribute__((const)) float value_of_##Small(Bits);
C10_HOST_DEVICE inline uint16_t bits_of_Half(float value) {
  return __builtin_bit_cast(uint16_t, static_cast<_Float16>(value));
}
C10_HOST_DEVICE inline float value_of_Half(uint16_t bits) {
  return __builtin_bit_cast(_Float16, bits);
}
C10_HOST_DEVICE inline uint16_t bits_of_BFloat16(float value) {
  const uint32_t bits = __builtin_bit_cast(uint32_t, value);
  return (bits + (value == value) * (0x7FFF + (bits >> 16 & 1))) >> 16;
}
C10_HOST_DEVICE inline float value_of_BFloat16(uint16_t bits) {
  return __builtin_bit_cast(float, uint32_t{bits} << 16);
}
// These have no bodies: to the analysis, the result is some function of the operand.
SMEM_CONVERSIONS(Float8_e4m3fn, uint8_t)
SMEM_CONVERSIONS(Float8_e4m3fnuz, uint8_t)
SMEM_CONVERSIONS(Float8_e5m2, uint8_t)
SMEM_CONVERSIONS(Float8_e5m2fnuz, uint8_t)
#undef SMEM_CONVERSIONS
#define SMEM_SMALL_FLOAT(Small, Bits, ...)                                                         \
  struct Small {                                                                                   \
    Bits x;                                                                                        \
    struct from_bits_t {};                                                                         \
    C10_HOST_DEVICE static constexpr from_bits_t from_bits() { return {}; }                        \
    Small() = default;                                                                             \
    C10_HOST_DEVICE constexpr Small(Bits bits, from_bits_t) : x(bits) {}                           \
    C10_HOST_DEVICE Small(float value) : x(bits_of_##Small(value)) {}                              \
    C10_HOST_DEVICE operator float() const { return value_of_##Small(x); }                         \
    __VA_ARGS__                                                                                    \
  };                                                                                               \
  C10_HOST_DEVICE inline Small operator-(const Small &a) { return -float(a); }                     \
  SMEM_OPERATOR(Small, +) SMEM_OPERATOR(Small, -) SMEM_OPERATOR(Small, *) SMEM_OPERATOR(Small, /)
#define SMEM_TWIN(Small, Cuda, how)                                                                \
  C10_HOST_DEVICE Small(const Cuda &value) : x(Cuda##_raw(value).x) {}                             \
  how C10_HOST_DEVICE operator Cuda() const { return Cuda##_raw{x}; }
SMEM_SMALL_FLOAT(Half, uint16_t, SMEM_TWIN(Half, __half, ))
SMEM_SMALL_FLOAT(BFloat16, uint16_t, SMEM_TWIN(BFloat16, __nv_bfloat16, explicit))
SMEM_SMALL_FLOAT(Float8_e4m3fn, uint8_t)
SMEM_SMALL_FLOAT(Float8_e4m3fnuz, uint8_t)
SMEM_SMALL_FLOAT(Float8_e5m2, uint8_t)
SMEM_SMALL_FLOAT(Float8_e5m2fnuz, uint8_t)
#undef SMEM_TWIN
#undef SMEM_SMALL_FLOAT
#undef SMEM_OPERATOR
#undef SMEM_MIXED

// PyTorch's builds switch off the operators of __half, which would make these ambiguous.
#define SMEM_COMPARISON(op)                                                                        \
  template <class A, class B,                                                                      \
            std::enable_if_t<std::is_same_v<A, Half> || std::is_same_v<B, Half>, int> = 0,         \
            std::enable_if_t<std::is_convertible_v<A, float> && std::is_convertible_v<B, float>,   \
                             int> = 0>                                                             \
  C10_HOST_DEVICE bool operator op(const A &a, const B &b) {                                       \
    return float(a) op float(b);                                                                   \
  }
SMEM_COMPARISON(==)
SMEM_COMPARISON(!=)
SMEM_COMPARISON(<)
SMEM_COMPARISON(<=)
SMEM_COMPARISON(>)
SMEM_COMPARISON(>=)
#undef SMEM_COMPARISON

template <class T> struct alignas(2 * sizeof(T)) complex {
  using value_type = T;
  T real_ = T(0), imag_ = T(0);

  constexpr complex() = default;
  C10_HOST_DEVICE constexpr complex(const T &re, const T &im = T()) : real_(re), imag_(im) {}
  template <class U>
  C10_HOST_DEVICE constexpr complex(const complex<U> &z) : real_(z.real_), imag_(z.imag_) {}
  C10_HOST_DEVICE constexpr T real() const { return real_; }
  C10_HOST_DEVICE constexpr T imag() const { return imag_; }
  C10_HOST_DEVICE complex operator-() const { return {-real_, -imag_}; }
  friend C10_HOST_DEVICE complex operator+(complex a, complex b) {
    return {a.real_ + b.real_, a.imag_ + b.imag_};
  }
  friend C10_HOST_DEVICE complex operator-(complex a, complex b) { return a + -b; }
  friend C10_HOST_DEVICE complex operator*(complex a, complex b) {
    return {a.real_ * b.real_ - a.imag_ * b.imag_, a.real_ * b.imag_ + a.imag_ * b.real_};
  }
  friend C10_HOST_DEVICE complex operator/(complex a, complex b) {
    const T norm = b.real_ * b.real_ + b.imag_ * b.imag_;
    return a * complex(b.real_ / norm, -b.imag_ / norm);
  }
  friend C10_HOST_DEVICE bool operator==(complex a, complex b) {
    return a.real_ == b.real_ && a.imag_ == b.imag_;
  }
  friend C10_HOST_DEVICE bool operator!=(complex a, complex b) { return !(a == b); }
  C10_HOST_DEVICE complex &operator+=(complex b) { return *this = *this + b; }
  C10_HOST_DEVICE complex &operator-=(complex b) { return *this = *this - b; }
  C10_HOST_DEVICE complex &operator*=(complex b) { return *this = *this * b; }
  C10_HOST_DEVICE complex &operator/=(complex b) { return *this = *this / b; }
};

template <class T> struct scalar_value_type {
  using type = T;
};
template <class T> struct scalar_value_type<complex<T>> {
  using type = T;
};

#define SMEM_SCALAR_TYPES(row)                                                                     \
  row(uint8_t, Byte) row(int8_t, Char) row(int16_t, Short) row(int, Int) row(int64_t, Long)        \
      row(c10::Half, Half) row(float, Float) row(double, Double)                                   \
          row(complex<c10::Half>, ComplexHalf) row(complex<float>, ComplexFloat)                   \
              row(complex<double>, ComplexDouble) row(bool, Bool) row(c10::BFloat16, BFloat16)     \
                  row(c10::Float8_e5m2, Float8_e5m2) row(c10::Float8_e4m3fn, Float8_e4m3fn)        \
                      row(c10::Float8_e5m2fnuz, Float8_e5m2fnuz)                                   \
                          row(c10::Float8_e4m3fnuz, Float8_e4m3fnuz) row(uint16_t, UInt16)         \
                              row(uint32_t, UInt32) row(uint64_t, UInt64)

#define SMEM_ENUMERATOR(T, Name) Name,
enum class ScalarType : int8_t { SMEM_SCALAR_TYPES(SMEM_ENUMERATOR) Undefined };
#undef SMEM_ENUMERATOR

template <class T> struct CppTypeToScalarType;
namespace impl {
template <ScalarType> struct ScalarTypeToCPPType;
template <ScalarType Type> using ScalarTypeToCPPTypeT = typename ScalarTypeToCPPType<Type>::type;
} // namespace impl
#define SMEM_MAPPINGS(T, Name)                                                                     \
  constexpr ScalarType k##Name = ScalarType::Name;                                                 \
  template <> struct CppTypeToScalarType<T> : std::integral_constant<ScalarType, k##Name> {};      \
  template <> struct impl::ScalarTypeToCPPType<k##Name> {                                          \
    using type = T;                                                                                \
    static type t;                                                                                 \
  };
SMEM_SCALAR_TYPES(SMEM_MAPPINGS)
#undef SMEM_MAPPINGS

// It has a body, so that a byte count agrees with the type that a dispatch chose.
#define SMEM_SIZE(T, Name) type == k##Name ? sizeof(T):
constexpr size_t elementSize(ScalarType type) { return SMEM_SCALAR_TYPES(SMEM_SIZE) 1; }
#undef SMEM_SIZE
#undef SMEM_SCALAR_TYPES

const char *toString(ScalarType);
bool isFloatingType(ScalarType), isComplexType(ScalarType),
    isIntegralType(ScalarType, bool = false);
ScalarType promoteTypes(ScalarType, ScalarType);

} // namespace c10

namespace std {
#define SMEM_COMPLEX(Result, name)                                                                 \
  template <class T> C10_HOST_DEVICE __attribute__((const)) Result name(c10::complex<T>);
SMEM_COMPLEX(T, real)
SMEM_COMPLEX(T, imag)
SMEM_COMPLEX(T, abs)
SMEM_COMPLEX(T, norm)
SMEM_COMPLEX(c10::complex<T>, conj)
SMEM_COMPLEX(c10::complex<T>, exp)
SMEM_COMPLEX(c10::complex<T>, log)
SMEM_COMPLEX(c10::complex<T>, sqrt)
#undef SMEM_COMPLEX
} // namespace std

// The arguments are the bits of the least normal value, the greatest value, epsilon and infinity.
#define SMEM_LIMITS(Small, least, greatest, step, infinite)                                        \
  template <> struct std::numeric_limits<c10::Small> {                                             \
    static constexpr bool is_specialized = true, is_signed = true, is_integer = false,             \
                          has_infinity = infinite;                                                 \
    static constexpr c10::Small of(unsigned bits) {                                                \
      return c10::Small(bits, c10::Small::from_bits());                                            \
    }                                                                                              \
    static constexpr c10::Small min() { return of(least); }                                        \
    static constexpr c10::Small max() { return of(greatest); }                                     \
    static constexpr c10::Small lowest() {                                                         \
      return of(greatest | 1 << (8 * sizeof(c10::Small) - 1));                                     \
    }                                                                                              \
    static constexpr c10::Small epsilon() { return of(step); }                                     \
    static constexpr c10::Small infinity() { return of(infinite); }                                \
  };
SMEM_LIMITS(Half, 0x0400, 0x7bff, 0x1400, 0x7c00)
SMEM_LIMITS(BFloat16, 0x0080, 0x7f7f, 0x3c00, 0x7f80)
SMEM_LIMITS(Float8_e4m3fn, 0x08, 0x7e, 0x20, 0)
SMEM_LIMITS(Float8_e4m3fnuz, 0x08, 0x7f, 0x28, 0)
SMEM_LIMITS(Float8_e5m2, 0x04, 0x7b, 0x34, 0x7c)
SMEM_LIMITS(Float8_e5m2fnuz, 0x04, 0x7f, 0x38, 0)
#undef SMEM_LIMITS

__device__ inline c10::Half __ldg(const c10::Half *address) { return *address; }
__device__ inline c10::BFloat16 __ldg(const c10::BFloat16 *address) { return *address; }

namespace at {
using namespace c10;

template <class T>
using opmath_type = std::conditional_t<sizeof(T) <= 2 && !std::is_integral_v<T>, float, T>;
template <class T> struct OpMathType {
  using type = opmath_type<T>;
};
template <class T, bool OnDevice>
using acc_type = std::conditional_t<
    std::is_integral_v<T>, int64_t,
    std::conditional_t<!OnDevice && std::is_same_v<T, float>, double, opmath_type<T>>>;
template <class T, bool OnDevice> struct AccumulateType {
  using type = acc_type<T, OnDevice>;
};
template <class T> struct numeric_limits {
  __host__ __device__ static T lowest() { return std::numeric_limits<T>::lowest(); }
  __host__ __device__ static T max() { return std::numeric_limits<T>::max(); }
  __host__ __device__ static T lower_bound() { return lowest(); }
  __host__ __device__ static T upper_bound() { return max(); }
};
} // namespace at
