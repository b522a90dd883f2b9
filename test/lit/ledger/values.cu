// Values that pass through a library function, global memory or an assertion are still followed.
// RUN: %check %s -- -DFAULT=1
// RUN: %silent %s -- -DFAULT=0
#include <cassert>

__global__ void storesResults(const float *in, float *out) {
  __shared__ float s;
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-write-race]
  s = erff(in[FAULT ? threadIdx.x : 0]);
  __syncthreads();
  out[threadIdx.x] = s;
}

__global__ void branchesOnResult(float *out, int width) {
  __shared__ float s[64];
  if (logf(width) > 0) {
    s[threadIdx.x] = threadIdx.x;
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
    out[threadIdx.x] = s[FAULT ? 63 - threadIdx.x : threadIdx.x];
  }
}

__global__ void readsBack(int *slots, int *out) {
  __shared__ int s[64];
  s[threadIdx.x] = 0;
  slots[threadIdx.x] = (63 - threadIdx.x) / (FAULT ? 2 : 1);
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-write-race]
  s[slots[threadIdx.x]] += 1;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
}

__global__ void tripsAssertion(int *out) {
  __shared__ int s[64];
  s[threadIdx.x] = 0;
  __syncthreads();
  s[threadIdx.x] = 1;
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
  const int other = s[FAULT ? 63 - threadIdx.x : threadIdx.x];
  assert(other == 1);
  out[threadIdx.x] = other;
}

// Zero times garbage is zero, unless the garbage is a NaN.
__global__ void masksByWeight(const float *in, float *out) {
  __shared__ float s[64];
  if (threadIdx.x < 48)
    s[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  const int other = 63 - threadIdx.x;
#if FAULT
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-uninitialized-read]
  out[threadIdx.x] = s[other] * (other < 48 ? 1.0f : 0.0f);
#else
  const float value = s[other];
  out[threadIdx.x] = other < 48 ? value : 0.0f;
#endif
}

struct Pair {
  float keys[32], values[64];
};
__global__ void overrunsMember(const float *in, float *out) {
  __shared__ Pair s;
  s.values[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  if (FAULT || threadIdx.x < 32)
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-out-of-bounds]
    s.keys[threadIdx.x] = 0;
  __syncthreads();
  out[threadIdx.x] = s.values[threadIdx.x] + s.keys[threadIdx.x % 32];
}

__global__ void throughTable(int *data, int which) {
  __shared__ int s[128];
  int *halves[2] = {s, s + 64};
  halves[which & 1][threadIdx.x] = data[threadIdx.x];
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
  data[threadIdx.x] = halves[which & 1][FAULT ? 63 - threadIdx.x : threadIdx.x];
}

void launch(float *in, float *out, int *numbers, int which) {
  storesResults<<<1, 64>>>(in, out);
  branchesOnResult<<<1, 64>>>(out, 64);
  readsBack<<<1, 64>>>(numbers, numbers + 64);
  tripsAssertion<<<1, 64>>>(numbers);
  masksByWeight<<<1, 64>>>(in, out);
  overrunsMember<<<1, 64>>>(in, out);
  throughTable<<<1, 64>>>(numbers, which);
}
