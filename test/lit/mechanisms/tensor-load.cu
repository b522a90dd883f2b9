// A tensor (TMA) copy, whose size the host's tensor map gives.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/mbarrier.h"
#include <cuda.h>

__global__ void mirror(const __grid_constant__ CUtensorMap map, int *out) {
  __shared__ alignas(128) int tile[4 * 32];
  __shared__ unsigned long long arrived;
  if (threadIdx.x == 0) {
    initBarrier(&arrived, 1);
    fenceProxy();
    arriveExpecting(&arrived, sizeof tile);
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.tile.mbarrier::complete_tx::bytes [%0], [%1, {%2, %2}], [%3];" ::"r"(sharedAddress(tile)), "l"(&map), "r"(0), "r"(sharedAddress(&arrived)) : "memory");
  }
  __syncthreads();
#ifndef FAULT
  waitFor(&arrived, 0);
#endif
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-async-wait]
  out[threadIdx.x] = tile[127 - threadIdx.x];
  waitFor(&arrived, 0);
}

int main() {
  int *out = input();
  CUtensorMap map;
  const cuuint64_t extents[] = {32, 16}, rowBytes[] = {32 * sizeof(int)};
  const cuuint32_t box[] = {32, 4}, steps[] = {1, 1};
  if (cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, input(), extents, rowBytes, box, steps,
                             CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE,
                             CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) != CUDA_SUCCESS)
    return 2;
  mirror<<<1, 128>>>(map, out);
  return compare(out, 128, [](int t) { return 127 - t; });
}
