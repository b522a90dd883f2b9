// What stands for the names of a missing header; see ../../Placeholders.h. Each has at most two
// characters, so that it fits where the name was.
#pragma once

#if __cplusplus >= 201703L

/// Anything may happen: a wait, a lock, or a shared access.
__device__ void __smem_tidy_unknown();
/// At most a barrier.
__device__ void __smem_tidy_may_wait() asm("smem.may_wait");
__device__ void __smem_tidy_may_write(const volatile void *) asm("smem.may_write");
__device__ int __smem_tidy_made_up(unsigned) asm("smem.made_up");

#define __SMEM_TIDY_BOTH __host__ __device__

struct $t {
  $t() = default;
  template <class... _Ts> __SMEM_TIDY_BOTH $t(_Ts &&...__operands) { (take(__operands), ...); }
  template <class _T> __SMEM_TIDY_BOTH $t &operator=(_T &&__value) { return take(__value), *this; }

  // A `uint3` would make the construction of a `dim3` ambiguous.
  template <class _T, class = typename std::enable_if<!__is_same(_T, uint3)>::type>
  __SMEM_TIDY_BOTH operator _T() const {
    if constexpr (__is_arithmetic(_T)) {
      return _T(__smem_tidy_made_up(threadIdx.x + (threadIdx.y << 10) + (threadIdx.z << 20)));
    } else {
      _T __value;
      __smem_tidy_may_write(&__value);
      return __value;
    }
  }

  static __device__ $t $; ///< Every member.
  template <class... _Ts> __SMEM_TIDY_BOTH $t &operator()(_Ts &&...) const {
    return __smem_tidy_unknown(), $;
  }
  template <class _T> __SMEM_TIDY_BOTH $t &operator[](_T) const { return $; }
  __SMEM_TIDY_BOTH $t *operator->() const { return &$; }
  __SMEM_TIDY_BOTH $t &operator*() const { return $; }
  __SMEM_TIDY_BOTH $t operator-() const { return {}; }
  __SMEM_TIDY_BOTH $t operator!() const { return {}; }

#define __SMEM_TIDY_BINARY(_Op)                                                                    \
  friend __SMEM_TIDY_BOTH $t operator _Op(const $t &, const $t &) { return {}; }                   \
  template <class _T> friend __SMEM_TIDY_BOTH $t operator _Op(const $t &, _T) { return {}; }       \
  template <class _T> friend __SMEM_TIDY_BOTH $t operator _Op(_T, const $t &) { return {}; }
#define __SMEM_TIDY_ARITHMETIC(_Op)                                                                \
  __SMEM_TIDY_BINARY(_Op)                                                                          \
  template <class _T> __SMEM_TIDY_BOTH $t &operator _Op## = (_T) { return *this; }                 \
  template <class _T, class = typename std::enable_if<__is_arithmetic(_T)>::type>                  \
  friend __SMEM_TIDY_BOTH _T &operator _Op## = (_T & __target, const $t &__value) {                \
    return __target _Op## = __value.operator __remove_cv(_T)();                                    \
  }
  __SMEM_TIDY_ARITHMETIC(+)
  __SMEM_TIDY_ARITHMETIC(-)
  __SMEM_TIDY_ARITHMETIC(*)
  __SMEM_TIDY_ARITHMETIC(/)
  __SMEM_TIDY_ARITHMETIC(%)
  __SMEM_TIDY_ARITHMETIC(&)
  __SMEM_TIDY_ARITHMETIC(|)
  __SMEM_TIDY_BINARY(<)
  __SMEM_TIDY_BINARY(>)
  __SMEM_TIDY_BINARY(<=)
  __SMEM_TIDY_BINARY(>=)
  __SMEM_TIDY_BINARY(==)
  __SMEM_TIDY_BINARY(!=)
#undef __SMEM_TIDY_ARITHMETIC
#undef __SMEM_TIDY_BINARY

  /// A number in shared memory is read. A local may be written, and a pointer followed.
  template <class _T> static __SMEM_TIDY_BOTH void take(_T &__operand) {
    using _Plain = __remove_cv(_T);
    if constexpr (__is_pointer(_Plain) || __is_array(_Plain)) {
      __smem_tidy_may_write((const volatile void *)__operand);
    } else if constexpr (__is_arithmetic(_Plain) || __is_enum(_Plain)) {
      if (__nvvm_isspacep_shared((const void *)&__operand)) [[maybe_unused]]
        const volatile _Plain __copy = __operand;
      else if (!__is_const(_T))
        __smem_tidy_may_write(&__operand);
    } else if constexpr (!__is_base_of($t, _Plain)) {
      __smem_tidy_may_write((const volatile void *)&__operand);
    }
  }
};

/// A constant or a variable. An array may lie in shared memory.
struct __smem_tidy_value : $t {
  using $t::operator=;
  template <class _T> __SMEM_TIDY_BOTH $t &operator[](_T) const { return __smem_tidy_unknown(), $; }
};
extern __device__ __smem_tidy_value $v;

/// A function whose result is used, and one that is called for its effect.
template <class... _Ts> __SMEM_TIDY_BOTH $t $f(_Ts &&...__operands) {
  return ($t::take(__operands), ...), __smem_tidy_may_wait(), $t();
}
template <class... _Ts> __SMEM_TIDY_BOTH $t $s(_Ts &&...) { return __smem_tidy_unknown(), $t(); }

#undef __SMEM_TIDY_BOTH
#endif
