// What nvcc compiles gets analysed: each kernel is silent with its barrier and flagged without.
// RUN: %silent %s -- '-DSYNC=__syncthreads()' -DLAUNCH=
// RUN: %check %s -- -DSYNC= '-DLAUNCH=child<<<1, 1>>>()'
// RUN: %if cuda-12 %{ %check %s --cuda-path=%cuda12 -- -DSYNC= '-DLAUNCH=child<<<1, 1>>>()' %}
// RUN: %if nvcc %{ nvcc -w -arch=sm_80 -rdc=true -ptx -DSYNC= -DLAUNCH= %s -o %t.ptx %}

#include <cuda_fp16.h>

#define EXCHANGE(value) \
  __shared__ int s[64]; \
  s[threadIdx.x] = (value); \
  SYNC; \
  out[threadIdx.x] = s[63 - threadIdx.x]

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [smem-missing-sync]
__global__ void cacheHints(int *out) { EXCHANGE((__stcs(out + 64, 1), __ldca(out) + __ldlu(out))); }

#ifdef __NVCC__
#define DEVICE __device__
#else
#define DEVICE
#endif

template <class Index> DEVICE int first(Index index) { return index.x; }
// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [smem-missing-sync]
__global__ void copiedIndex(int *out) { EXCHANGE(first(threadIdx)); }

__device__ int lane() {
  int id, other = 0;
  asm("mov.u32 %0, %laneid;" : "=r"(id));
  asm("add.s32 %0, %1, %2;" : "=r"(id) : "r"(id) "r"(other));
  return id;
}
// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [smem-missing-sync]
__global__ void looseAssembly(int *out) { EXCHANGE(lane()); }

struct Traits {
  struct Loader {
    __device__ explicit Loader(int *from);
    __device__ int load() const;
    int *from;
  };
};
Traits::Loader::Loader(int *from) : from(from) {}
int Traits::Loader::load() const { return *from; }
__device__ int twice(int);
int twice(int x) { return 2 * x; }

template <class T> __global__ void omittedKeywords(int *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [smem-missing-sync]
  EXCHANGE(twice(T::Loader(out + threadIdx.x).load()));
}

__managed__ int scale;
__global__ void lenientStatements(int *out, half2 *pair) {
#pragma unroll
  *pair = {};
  switch (scale) {
  case 0:
    register int narrowed[] = {1.0f * scale};
    break;
  default:
    break;
  }
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [smem-missing-sync]
  EXCHANGE(threadIdx.x);
}

__global__ void child() {}
__global__ void parent(int *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [smem-missing-sync]
  EXCHANGE(threadIdx.x);
  __syncthreads();
  LAUNCH;
}

void launch(int *out, half2 *pair, unsigned wanted) {
  const int threads = isfinite(1.0f) ? min(64, max(64u, 32)) : 64;
  cacheHints << <1, threads >> > (out);
  copiedIndex << < 1, 64 >>> (out);
  looseAssembly<<<1, 64>> >(out);
  omittedKeywords<Traits> << <1, 64 >> > (out);
  lenientStatements<<<1, 64>>>(out, pair);
  parent<<<1, 64>>>(out);
}
