// The built-in declarations give the verdicts that the toolkit's headers give.
// RUN: %smem-tidy %s --cuda-path=none --format=json -- -DTWIN > %t.json
// RUN: FileCheck %s --check-prefix=TWIN --implicit-check-not='"status"' < %t.json
// RUN: %status 1 %smem-tidy %s --cuda-path=none > %t.none
// RUN: FileCheck %s --implicit-check-not=warning: < %t.none
// RUN: %status 1 %smem-tidy %s > %t.toolkit
// RUN: FileCheck %s --implicit-check-not=warning: < %t.toolkit

// TWIN: "findings": []
// TWIN-COUNT-8: "status": "checked"

#include <cassert>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <cuda_runtime.h>
#include <device_launch_parameters.h>

namespace cg = cooperative_groups;

#ifdef TWIN
#define EITHER(faulty, correct) correct
#else
#define EITHER(faulty, correct) faulty
#endif

static_assert(alignof(char2) == 2 && alignof(short4) == 8 && alignof(float2) == 8);
static_assert(alignof(float3) == 4 && alignof(int4) == 16 && alignof(double2) == 16);
static_assert(sizeof(half) == 2 && alignof(half2) == 4 && alignof(nv_bfloat162) == 4);

__global__ void blockGroup(float *out) {
  __shared__ float sums[4];
  cg::thread_block block = cg::this_thread_block();
  auto warp = cg::tiled_partition<32>(block);
  const float sum = cg::reduce(warp, out[block.thread_rank()], cg::plus<float>());
  if (warp.thread_rank() == 0)
    sums[warp.meta_group_rank()] = sum;
  EITHER(warp, block).sync();
  // CHECK-DAG: warning: {{.*}}'sums[{{.*}} [smem-missing-sync]
  out[block.thread_rank()] = sums[3 - warp.meta_group_rank()];
}

__global__ void tileGroup(int *out) {
  __shared__ int row[32];
  auto tile = cg::tiled_partition<EITHER(8, 16)>(cg::this_thread_block());
  row[threadIdx.x] = tile.shfl_xor(out[threadIdx.x], 1);
  cg::sync(tile);
  // CHECK-DAG: warning: {{.*}}'row[{{.*}} [smem-warp-sync]
  out[threadIdx.x] = row[threadIdx.x ^ 8];
}

__global__ void atomics(const float *in, float *out) {
  __shared__ float total;
  if (threadIdx.x == 0)
    total = 0;
  __syncthreads();
  // CHECK-DAG: warning: {{.*}}'total{{.*}} [smem-write-race]
  EITHER(total += in[threadIdx.x], atomicAdd(&total, in[threadIdx.x]));
  __syncthreads();
  out[threadIdx.x] = sqrtf(max(total, 0.f));
}

__global__ void halves(const half *in, half2 *out) {
  __shared__ __align__(4) half values[66];
  values[threadIdx.x] = __hadd(in[threadIdx.x], __float2half(1.f));
  __syncthreads();
  if (threadIdx.x == 0)
    // CHECK-DAG: warning: {{.*}}'values{{.*}} [smem-misaligned]
    *out = *reinterpret_cast<half2 *>(values + EITHER(1, 2));
}

__global__ void pipeline(const float4 *in, float4 *out) {
  __shared__ float4 staged[64];
  __pipeline_memcpy_async(&staged[threadIdx.x], &in[threadIdx.x], sizeof(float4));
  __pipeline_commit();
  __pipeline_wait_prior(EITHER(1, 0));
  // CHECK-DAG: warning: {{.*}}'staged{{.*}} [smem-async-wait]
  out[threadIdx.x] = staged[threadIdx.x];
}

#define DYNAMIC(kernel, buffer)                                                                    \
  __global__ void kernel(int *out) {                                                               \
    extern __shared__ int buffer[];                                                                \
    assert(blockDim.x == 64);                                                                      \
    buffer[threadIdx.x] = out[threadIdx.x];                                                        \
    __syncthreads();                                                                               \
    out[threadIdx.x] = buffer[63 - threadIdx.x];                                                   \
  }
DYNAMIC(configured, first)
DYNAMIC(inGraph, second)
DYNAMIC(large, third)

void launch(void *data, cudaGraph_t graph) {
  blockGroup<<<1, 128>>>((float *)data);
  tileGroup<<<1, 32>>>((int *)data);
  atomics<<<1, 64>>>((float *)data, (float *)data);
  halves<<<1, 64>>>((half *)data, (half2 *)data);
  pipeline<<<1, 64>>>((float4 *)data, (float4 *)data);

  cudaLaunchConfig_t config = {};
  config.gridDim = 1;
  config.blockDim = 64;
  // CHECK-DAG: warning: {{.*}} 128 {{.*}} [smem-launch-size]
  config.dynamicSmemBytes = EITHER(128, 256);
  cudaLaunchKernelEx(&config, configured, (int *)data);

  void *arguments[] = {&data};
  cudaKernelNodeParams node = {};
  node.func = (void *)inGraph;
  node.gridDim = 1;
  node.blockDim = 64;
  // CHECK-DAG: warning: {{.*}} 192 {{.*}} [smem-launch-size]
  node.sharedMemBytes = EITHER(192, 256);
  node.kernelParams = arguments;
  cudaGraphNode_t added;
  cudaGraphAddKernelNode(&added, graph, nullptr, 0, &node);

  cudaFuncSetAttribute(large, cudaFuncAttributeMaxDynamicSharedMemorySize, EITHER(50000, 60000));
  // CHECK-DAG: warning: {{.*}} [smem-limit]
  cudaLaunchKernel(large, 1, 64, arguments, 60000);
}
