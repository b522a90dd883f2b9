// The device functions that Clang's headers leave to the toolkit.
#pragma once

extern "C" {
__device__ int printf(const char *, ...);
__device__ void *malloc(size_t) __attribute__((nothrow, malloc));
__device__ void free(void *) __attribute__((nothrow));
__device__ void __assertfail(const char *, const char *, unsigned, const char *, size_t);
__device__ static inline void __assert_fail(const char *condition, const char *file, unsigned line,
                                            const char *function) {
  __assertfail(condition, file, line, function, 1);
}
}

// Clang has the overloads for two ints.
#define SMEM_MIN_MAX(Result, A, B, minimum, maximum)                                               \
  static __device__ inline Result min(A a, B b) { return minimum(a, b); }                          \
  static __device__ inline Result max(A a, B b) { return maximum(a, b); }
#define SMEM_MIXED_MIN_MAX(Wider, Other, minimum, maximum)                                         \
  SMEM_MIN_MAX(Wider, Wider, Wider, minimum, maximum)                                              \
  SMEM_MIN_MAX(Wider, Wider, Other, minimum, maximum)                                              \
  SMEM_MIN_MAX(Wider, Other, Wider, minimum, maximum)
SMEM_MIN_MAX(long, long, long, llmin, llmax)
SMEM_MIN_MAX(long long, long long, long long, llmin, llmax)
SMEM_MIN_MAX(float, float, float, fminf, fmaxf)
SMEM_MIXED_MIN_MAX(unsigned, int, umin, umax)
SMEM_MIXED_MIN_MAX(unsigned long, long, ullmin, ullmax)
SMEM_MIXED_MIN_MAX(unsigned long long, long long, ullmin, ullmax)
SMEM_MIXED_MIN_MAX(double, float, __nv_fmin, __nv_fmax)
#undef SMEM_MIXED_MIN_MAX
#undef SMEM_MIN_MAX

// The toolkit offers these to host code as well.
float rsqrtf(float);
double rsqrt(double);
__device__ inline float rsqrt(float x) { return rsqrtf(x); }
__device__ inline float saturate(float x) { return __saturatef(x); }
__device__ inline void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }

#define SMEM_ADDRESS_SPACE(space, Space, test)                                                     \
  __device__ inline size_t __cvta_generic_to_##space(const void *pointer) {                        \
    return __nv_cvta_generic_to_##space##_impl(pointer);                                           \
  }                                                                                                \
  __device__ inline void *__cvta_##space##_to_generic(size_t address) {                            \
    return __nv_cvta_##space##_to_generic_impl(address);                                           \
  }                                                                                                \
  __device__ inline unsigned __is##Space(const void *pointer) { return test(pointer); }
SMEM_ADDRESS_SPACE(shared, Shared, __nvvm_isspacep_shared)
SMEM_ADDRESS_SPACE(global, Global, __nvvm_isspacep_global)
SMEM_ADDRESS_SPACE(constant, Constant, __nvvm_isspacep_const)
SMEM_ADDRESS_SPACE(local, Local, __nvvm_isspacep_local)
#undef SMEM_ADDRESS_SPACE

__device__ inline void __nanosleep(unsigned nanoseconds) {
  asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds));
}
__device__ inline void cudaGridDependencySynchronize() {
  asm volatile("griddepcontrol.wait;" ::: "memory");
}
__device__ inline void cudaTriggerProgrammaticLaunchCompletion() {
  asm volatile("griddepcontrol.launch_dependents;");
}

#define SMEM_PURE __device__ __attribute__((const))
SMEM_PURE int __dp4a(int, int, int), __dp2a_lo(int, int, int), __dp2a_hi(int, int, int);
SMEM_PURE unsigned __dp4a(unsigned, unsigned, unsigned);
template <class T> SMEM_PURE T tex1Dfetch(cudaTextureObject_t, int);
template <class T> SMEM_PURE T tex1D(cudaTextureObject_t, float);
template <class T> SMEM_PURE T tex2D(cudaTextureObject_t, float, float);
template <class T> SMEM_PURE T tex3D(cudaTextureObject_t, float, float, float);
#undef SMEM_PURE
