// A proof is about every launch and instantiation, and is not given for code that was not seen.
// RUN: %statuses %s | FileCheck %s

template <int Threads> __global__ void oneWarpHidesIt(int *data) {
  __shared__ int s[Threads];
  s[threadIdx.x] = 1;
  __syncwarp();
  data[threadIdx.x] = s[Threads - 1 - threadIdx.x];
}
// CHECK: proved oneWarpHidesIt: [bounds alignment barriers]

__global__ void anyBlock(int *data) {
  __shared__ int s[1024];
  s[threadIdx.x] = 1;
  __syncthreads();
  data[threadIdx.x] = s[blockDim.x - 1 - threadIdx.x];
}
// CHECK: proved anyBlock: [bounds alignment races barriers]

__global__ void someBlocks(int *data) {
  __shared__ int s[256];
  s[threadIdx.x] = 1;
  data[threadIdx.x] = s[threadIdx.x];
}
// CHECK: proved someBlocks: [alignment barriers]

template <int Size> __global__ void guessed(int *data) {
  __shared__ int s[1024 + Size];
  s[threadIdx.x] = 1;
  data[threadIdx.x] = s[threadIdx.x];
}
// CHECK: proved guessed: []

__device__ void elsewhere(int *);
__global__ void unseen(int *data) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  elsewhere(s);
}
// CHECK: proved unseen: []

__global__ void neverPassesItsAssertion(int *data, int n) {
  __shared__ int s[8];
  assert(n > 100);
  data[threadIdx.x] = s[n];
}
// CHECK: proved neverPassesItsAssertion: []

__global__ void untestedPointer(int *data, const int *bias) {
  __shared__ int s[64];
  s[threadIdx.x + (bias ? 0 : 64)] = 1;
  data[threadIdx.x] = s[threadIdx.x];
}
// CHECK: proved untestedPointer: [alignment barriers]

void run(int *data, int n) {
  oneWarpHidesIt<32><<<1, 32>>>(data);
  oneWarpHidesIt<64><<<1, 64>>>(data);
  unseen<<<1, 64>>>(data);
  untestedPointer<<<1, 64>>>(data, data);
  if (n < 50) neverPassesItsAssertion<<<1, 64>>>(data, n);
}
