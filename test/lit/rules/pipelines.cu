// Pipelined loops: what a dropped prefetch excuses, and which step a copy lacks.
// RUN: %check %s -- -DFAULT
// RUN: %silent %s -- -UFAULT
#include <cuda_pipeline.h>

// The last round reads ahead, races with the epilogue, and drops what it read.
__global__ void prefetch(const int *in, int *out) {
  __shared__ int tile[64];
  int next = 0, sum = 0;
  for (int round = 0; round < 4; ++round) {
    __syncthreads();
    tile[threadIdx.x] = in[round * 64 + threadIdx.x];
    __syncthreads();
    sum += next;
    next = tile[63 - threadIdx.x];
  }
#ifdef FAULT
  sum += next;
#endif
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
  tile[threadIdx.x] = sum;
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x ^ 1];
}

// The same, where the only output is a vector that is copied straight out of shared memory.
__global__ void prefetchThenCopy(const int *in, int4 *out) {
  __shared__ int4 tile[64];
  int next = 0, sum = 0;
  for (int round = 0; round < 4; ++round) {
    __syncthreads();
    tile[threadIdx.x].x = in[round * 64 + threadIdx.x];
    __syncthreads();
    sum += next;
    next = tile[63 - threadIdx.x].x;
  }
#ifdef FAULT
  sum += next;
#endif
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
  tile[threadIdx.x] = {sum, 0, 0, 0};
  out[threadIdx.x] = tile[threadIdx.x];
}

// A race that matters says nothing of a later one, which needs another barrier.
__global__ void prefetchBesideRace(const int *in, int *out) {
  __shared__ int tile[64], other[64];
  int next = 0, sum = 0;
  for (int round = 0; round < 4; ++round) {
    __syncthreads();
    tile[threadIdx.x] = other[threadIdx.x] = in[round * 64 + threadIdx.x];
    __syncthreads();
    sum += next + other[63 - threadIdx.x];
#ifdef FAULT
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
    other[threadIdx.x] = sum;
#endif
    next = tile[63 - threadIdx.x];
  }
  tile[threadIdx.x] = sum;
  out[threadIdx.x] = tile[threadIdx.x] + other[threadIdx.x];
}

// One barrier mends both races of the first instantiation. The second has only the harmless one.
template <bool Refills> __global__ void prefetchBehindRace(const int *in, int *out) {
  __shared__ int tile[64], other[64];
  int next = 0, sum = 0;
  for (int round = 0; round < 4; ++round) {
    __syncthreads();
    tile[threadIdx.x] = other[threadIdx.x] = in[round * 64 + threadIdx.x];
    __syncthreads();
    sum += next + other[63 - threadIdx.x];
    next = tile[63 - threadIdx.x];
  }
  if (Refills)
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
    other[threadIdx.x] = sum;
  tile[threadIdx.x] = sum;
  out[threadIdx.x] = tile[threadIdx.x] + other[threadIdx.x];
}

// Other warps may still want the old bytes. No wait helps with that.
__global__ void refill(const int *in, int *out) {
  __shared__ int scales[8];
  int sum = 0;
  for (int round = 0; round < 4; ++round) {
    if (round > 0)
      sum += scales[threadIdx.x / 32];
#ifndef FAULT
    __syncthreads();
#endif
    if (threadIdx.x < 2)
      // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
      __pipeline_memcpy_async(&scales[threadIdx.x], &in[round * 2 + threadIdx.x], 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

// One copy too many is in flight for the buffers that there are.
__global__ void ring(const int *in, int *out) {
  __shared__ int stages[2][64];
#ifdef FAULT
  constexpr int Ahead = 3;
#else
  constexpr int Ahead = 2;
#endif
  for (int stage = 0; stage < Ahead; ++stage) {
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-async-wait]
    __pipeline_memcpy_async(&stages[stage % 2][threadIdx.x], &in[stage * 64 + threadIdx.x], 4);
    __pipeline_commit();
  }
  __pipeline_wait_prior(0);
  out[threadIdx.x] = stages[0][threadIdx.x] + stages[1][threadIdx.x];
}

void launch(int *in, int *out) {
  prefetch<<<1, 64>>>(in, out);
  prefetchThenCopy<<<1, 64>>>(in, reinterpret_cast<int4 *>(out));
  prefetchBesideRace<<<1, 64>>>(in, out);
#ifdef FAULT
  prefetchBehindRace<true><<<1, 64>>>(in, out);
#endif
  prefetchBehindRace<false><<<1, 64>>>(in, out);
  refill<<<1, 64>>>(in, out);
  ring<<<1, 64>>>(in, out);
}
