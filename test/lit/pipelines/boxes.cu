// With no tensor map in sight, a copy is as large as its phase expects or its kernel reads.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/either.h"
#include <cuda.h>

__device__ void tensorLoad(void *to, const CUtensorMap *map, unsigned long long *barrier) {
  asm volatile("cp.async.bulk.tensor.1d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%3}], [%2];" ::"r"(sharedAddress(to)), "l"(map), "r"(sharedAddress(barrier)), "r"(0) : "memory");
}

__global__ void overrun(const __grid_constant__ CUtensorMap map, float *out) {
  __shared__ alignas(128) float tile[256];
  __shared__ unsigned long long arrived;
  if (threadIdx.x == 0) {
    initBarrier(&arrived, 1);
    // CHECK-DAG: :[[@LINE+1]]:{{.*}}expects 4096 bytes, but its copies bring 1024 [smem-invalid-operation]
    arriveExpecting(&arrived, EITHER(1024, 4096));
    tensorLoad(tile, &map, &arrived);
  }
  __syncthreads();
  waitFor(&arrived, 0);
  out[threadIdx.x] = tile[threadIdx.x];
}

__global__ void halfTheBytes(const __grid_constant__ CUtensorMap map, float *out) {
  __shared__ alignas(128) float left[128], right[128];
  __shared__ unsigned long long arrived;
  if (threadIdx.x == 0) {
    initBarrier(&arrived, 1);
    arriveExpecting(&arrived, EITHER(1024, 512));
    tensorLoad(left, &map, &arrived);
    tensorLoad(right, &map, &arrived);
  }
  __syncthreads();
  waitFor(&arrived, 0);
  // CHECK-DAG: :[[@LINE+2]]:{{.*}}'left[64]', which no thread has written
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}'right[64]', which no thread has written
  out[threadIdx.x] = left[threadIdx.x] * right[threadIdx.x];
}

void launch(CUtensorMap map, float *out) {
  overrun<<<1, 256>>>(map, out);
  halfTheBytes<<<1, 128>>>(map, out);
}
