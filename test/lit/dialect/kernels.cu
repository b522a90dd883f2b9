// Every way to write a kernel, or to reach shared memory from one, is found.
// RUN: %silent %s -- '-DSYNC=__syncthreads()'
// RUN: %statuses %s -- -DSYNC= | FileCheck %s --implicit-check-not=plain
// RUN: %if nvcc %{ nvcc -w -arch=sm_80 --extended-lambda -ptx -DSYNC= %s -o %t.ptx %}

// CHECK-COUNT-19: smem-missing-sync
// CHECK-NOT: finding
// CHECK: plain anonymousUnion

#define USE(s) \
  (s)[threadIdx.x] = threadIdx.x; \
  SYNC; \
  out[threadIdx.x] = (s)[63 - threadIdx.x]
#define EXCHANGE \
  __shared__ int s[64]; \
  USE(s)

extern "C" {
__global__ void withLinkage(int *out) { EXCHANGE; }
}
namespace {
static __global__ void internal(int *out) { EXCHANGE; }
} // namespace
__global__ void overloaded(int *out) { EXCHANGE; }
__global__ void overloaded(float *out) { EXCHANGE; }

template <class T> __global__ void declaredFirst(T *out);
template <class T> __global__ void specialized(T *out) { EXCHANGE; }
template <> __global__ void specialized(float *out) { EXCHANGE; }
template <class... Rest> __global__ void variadic(int *out, Rest...) { EXCHANGE; }

// nvcc ignores the qualifier here.
__global__ void anonymousUnion(int *out) {
  static __shared__ union {
    int asInts[64];
    float asFloats[64];
  };
  USE(asInts);
}
__global__ void namedUnion(int *out) {
  __shared__ union Storage { int ints[64]; } storage;
  USE(storage.ints);
}
__global__ void qualifierLast(int *out) {
  alignas(16) volatile int __shared__ s[64];
  USE(s);
}

struct Row {
  __device__ Row() {}
  int cells[64];
};
__shared__ Row atFileScope;
__global__ void fileScopeObject(int *out) { USE(atFileScope.cells); }

template <class T> extern __shared__ T dynamicOf[];
__global__ void variableTemplate(int *out) { USE(dynamicOf<int>); }

__global__ void genericLambda(int *out) {
  [&](auto tag) {
    __shared__ decltype(tag) row;
    USE(row.cells);
  }(Row());
}

struct OnExit {
  int *out;
  __device__ ~OnExit() { EXCHANGE; }
};
struct Holder {
  OnExit member;
};
__global__ void implicitDestructor(int *out) { Holder{{out}}; }

__device__ int *scratch() {
  __shared__ int s[64];
  return s;
}
__device__ void withDefault(int *out, int *s = scratch()) { USE(s); }
__global__ void defaultArgument(int *out) { withDefault(out); }

struct View {
  int *cells = scratch();
};
__global__ void memberInitializer(int *out) { USE(View().cells); }

__device__ void pointedTo(int *out) { EXCHANGE; }
__global__ void functionPointer(int *out) {
  void (*chosen)(int *) = pointedTo;
  chosen(out);
}

struct Step {
  __device__ virtual void run(int *) {}
};
struct Exchange : Step {
  __device__ void run(int *out) override { EXCHANGE; }
};
__global__ void virtualCall(int *out) {
  Exchange step;
  static_cast<Step &>(step).run(out);
}

template <class Body> __global__ void runs(Body body) { body(); }

void launch(int *out, float *floats) {
  withLinkage<<<1, 64>>>(out);
  internal<<<1, 64>>>(out);
  overloaded<<<1, 64>>>(out);
  overloaded<<<1, 64>>>(floats);
  declaredFirst<<<1, 64>>>(out);
  specialized<<<1, 64>>>(out);
  specialized<<<1, 64>>>(floats);
  variadic<<<1, 64>>>(out, 1, 2.0);
  anonymousUnion<<<1, 64>>>(out);
  namedUnion<<<1, 64>>>(out);
  qualifierLast<<<1, 64>>>(out);
  fileScopeObject<<<1, 64>>>(out);
  variableTemplate<<<1, 64, 64 * sizeof(int)>>>(out);
  genericLambda<<<1, 64>>>(out);
  implicitDestructor<<<1, 64>>>(out);
  defaultArgument<<<1, 64>>>(out);
  memberInitializer<<<1, 64>>>(out);
  functionPointer<<<1, 64>>>(out);
  virtualCall<<<1, 64>>>(out);
  runs<<<1, 64>>>([=] __device__ { EXCHANGE; });
}

template <class T> __global__ void declaredFirst(T *out) { EXCHANGE; }
