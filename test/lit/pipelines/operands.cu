// Instructions with rules of their own.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/either.h"

__global__ void barrierId(int *out, int id) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 1;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}names barrier 17, but a block has only 0 to 15 [smem-invalid-operation]
  asm volatile("bar.sync %0, 64;" ::"r"(id) : "memory");
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

__global__ void barrierCount(int *out, int count) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 1;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}a count of 48, which is no multiple of 32 [smem-invalid-operation]
  asm volatile("bar.sync 1, %0;" ::"r"(count) : "memory");
  out[threadIdx.x] = tile[threadIdx.x];
}

__global__ void partOfWarp(unsigned *out) {
  __shared__ alignas(16) unsigned tile[32];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x < EITHER(32, 8))
    // CHECK-DAG: :[[@LINE+1]]:{{.*}}with 8 of its warp's lanes, but it needs all 32 [smem-invalid-operation]
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(out[threadIdx.x]) : "r"(sharedAddress(tile + threadIdx.x % 8 * 4)));
}

// The caller's width may be any, and no short one is held against the kernel.
__global__ void anyWidth(unsigned *out) {
  __shared__ alignas(16) unsigned tile[32];
  for (int word = threadIdx.x; word < 32; word += blockDim.x)
    tile[word] = word;
  __syncthreads();
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(out[threadIdx.x]) : "r"(sharedAddress(tile + threadIdx.x % 8 * 4)));
}

// Nor is a length that splits a warp, though the one check in sight admits it.
__global__ void anyLength(unsigned *out, int length) {
  __shared__ alignas(16) unsigned tile[32];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  for (int column = threadIdx.x; column < length; column += 32)
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(out[column]) : "r"(sharedAddress(tile + threadIdx.x % 8 * 4)));
}

void launchAnyLength(unsigned *words, int length) {
  if (length % 2 == 0)
    anyLength<<<1, 32>>>(words, length);
}

void launch(int *out, unsigned *words, int width) {
  anyWidth<<<1, width>>>(words);
  barrierId<<<1, 64>>>(out, EITHER(15, 17));
  barrierCount<<<1, 64>>>(out, EITHER(64, 48));
  partOfWarp<<<1, 32>>>(words);
}
