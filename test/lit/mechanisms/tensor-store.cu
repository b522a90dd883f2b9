// A tensor store reads its whole box, and so what other warps wrote.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/mbarrier.h"
#include <cuda.h>

__global__ void mirror(const __grid_constant__ CUtensorMap map) {
  __shared__ alignas(128) int tile[4 * 32];
  tile[threadIdx.x] = 127 - threadIdx.x;
  fenceProxy();
#ifdef FAULT
  __syncwarp();
#else
  __syncthreads();
#endif
  if (threadIdx.x == 0)
    // CHECK: :[[@LINE+1]]:{{.*}}'tile[32]'{{.*}}[smem-missing-sync]
    asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.tile.bulk_group [%0, {%2, %2}], [%1];"
                 "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"l"(&map), "r"(sharedAddress(tile)), "r"(0) : "memory");
}

int main() {
  int *out = input();
  CUtensorMap map;
  const cuuint64_t extents[] = {32, 16}, rowBytes[] = {32 * sizeof(int)};
  const cuuint32_t box[] = {32, 4}, steps[] = {1, 1};
  if (cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, out, extents, rowBytes, box, steps,
                             CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE,
                             CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) != CUDA_SUCCESS)
    return 2;
  mirror<<<1, 128>>>(map);
  return compare(out, 128, [](int t) { return 127 - t; });
}
