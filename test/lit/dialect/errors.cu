// A parse error causes no false finding and no silent pass.
// RUN: split-file %s %t
// RUN: %statuses %t/broken.cu | FileCheck %t/broken.cu --implicit-check-not=smem-missing-sync
// RUN: %statuses %t/missing.cu | FileCheck %t/missing.cu
// RUN: %statuses %t/lost.cu | FileCheck %t/lost.cu
// RUN: %statuses %t/comment.cu | FileCheck %t/comment.cu
// RUN: %statuses %t/toolkit.cu --cuda-path=none | FileCheck %t/toolkit.cu
// RUN: %statuses %t/host.cu | FileCheck %t/host.cu --implicit-check-not=finding

//--- broken.cu
#define EXCHANGE(sync) \
  __shared__ int s[64]; \
  s[threadIdx.x] = 1; \
  sync; \
  out[threadIdx.x] = s[63 - threadIdx.x]

// CHECK: finding broken.cu:[[@LINE+2]] smem-not-analyzed: kernel 'undeclared' was not analysed: it does not compile (broken.cu:[[@LINE+2]]: use of undeclared identifier 'barrier'); mend the error
// CHECK: kernel undeclared skipped
__global__ void undeclared(int *out) { EXCHANGE(barrier()); }

// Clang drops the whole statement, and leaves no trace in the AST.
// CHECK: kernel dropped skipped
__global__ void dropped(int *out) { EXCHANGE(unknown::sync()); }

__device__ void brokenHelper() { unknown::sync(); }
// CHECK: kernel throughHelper skipped
__global__ void throughHelper(int *out) { EXCHANGE(brokenHelper()); }

__device__ void brokenSignature(Unknown = {}) { __syncthreads(); }
// CHECK: kernel throughSignature skipped
__global__ void throughSignature(int *out) { EXCHANGE(brokenSignature()); }

constexpr bool Enabled = UNKNOWN;
// CHECK: kernel throughConstant skipped
__global__ void throughConstant(int *out) { EXCHANGE(if (Enabled) __syncthreads()); }

enum { Wanted = UNKNOWN };
// CHECK: kernel throughEnumerator skipped
__global__ void throughEnumerator(int *out) { EXCHANGE(if (Wanted) __syncthreads()); }

typedef unknown_t Wide;
// CHECK: kernel throughTypedef skipped
__global__ void throughTypedef(int *out) { EXCHANGE(if (sizeof(Wide) > 4) __syncthreads()); }

struct Guard {
  Unknown member;
  __device__ ~Guard() { __syncthreads(); }
};
// CHECK: kernel throughMember skipped
__global__ void throughMember(int *out) { EXCHANGE(Guard{}); }

struct Closing {
  __device__ ~Closing() { unknown::sync(); }
};
// CHECK: kernel throughDestructor skipped
__global__ void throughDestructor(int *out) { EXCHANGE({ Closing scope; }); }

struct Group {
  __device__ static void sync() { __syncthreads(); }
};
// CHECK: kernel oneInstance partial: an instantiation does not compile
template <class T> __global__ void oneInstance(int *out) { EXCHANGE(T::sync()); }

// CHECK: kernel sound checked
__global__ void sound(int *out) { EXCHANGE(__syncthreads()); }

// CHECK: plain brokenWithoutShared
__global__ void brokenWithoutShared(int *out) { out[0] = undeclaredValue; }

void launch(int *out) {
  undeclared<<<1, 64>>>(out);
  dropped<<<1, 64>>>(out);
  throughHelper<<<1, 64>>>(out);
  throughSignature<<<1, 64>>>(out);
  throughConstant<<<1, 64>>>(out);
  throughEnumerator<<<1, 64>>>(out);
  throughTypedef<<<1, 64>>>(out);
  throughMember<<<1, 64>>>(out);
  throughDestructor<<<1, 64>>>(out);
  oneInstance<Group><<<1, 64>>>(out);
  oneInstance<int><<<1, 64>>>(out);
  sound<<<1, 64>>>(out);
}

//--- missing.cu
#include "absent/reduce.h"

// CHECK: kernel needsIt partial: {{.*}}'absent/reduce.h' could not be found: pass the folder with '-- -I DIR'
__global__ void needsIt(float *out) { out[0] = blockSum(out[threadIdx.x]); }

// CHECK: kernel doesNot checked
template <int N> __global__ void doesNot(float *out) {
  __shared__ float s[N];
  s[threadIdx.x] = 1;
  out[threadIdx.x] = s[threadIdx.x];
}
void launch(float *out) { doesNot<32><<<1, 32>>>(out); }

// CHECK: kernel noGuessHelps skipped: {{.*}}'absent/reduce.h' could not be found
template <class T> __global__ void noGuessHelps(T *out) {
  __shared__ T s[32];
  out[0] = blockSum(s);
}

//--- lost.cu
// CHECK-NOT: smem-host-access
// CHECK-DAG: kernel qualifiedByMacro skipped
KERNEL void qualifiedByMacro(int *out) {
  __shared__ int s[32];
  out[0] = s[0];
}

void unbalanced(int n) {
  if (n) {
}

// CHECK-DAG: kernel swallowed skipped
__global__ void __launch_bounds__(32) swallowed(int *out) {
  __shared__ int s[32];
  out[0] = s[0];
}

//--- comment.cu
// CHECK: kernel commented skipped: {{.*}}unterminated /* comment
__global__ void before() {} /* never closed
__global__ void commented(int *out) {
  __shared__ int s[32];
  out[0] = s[0];
}

//--- toolkit.cu
#include <cub/block/block_reduce.cuh>

// CHECK: kernel needsCub skipped: {{.*}}the built-in declarations lack 'cub/block/block_reduce.cuh': install the CUDA Toolkit
__global__ void needsCub(int *out) {
  __shared__ cub::BlockReduce<int, 32>::TempStorage storage;
  out[0] = cub::BlockReduce<int, 32>(storage).Sum(1);
}

//--- host.cu
// CHECK: kernel sound checked
__global__ void sound(int *out) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = s[63 - threadIdx.x];
}

void launch(Tensor out) {
  check(out);
  sound<<<1, 64>>>(out.data<int>());
}
