// Each way of launching a kernel.
// RUN: %check %s -- -I %S/Inputs
// RUN: %silent %s -- -I %S/Inputs -DFITS
#include "kernels.cuh"
#include <cuda.h>

STAGING_KERNEL(chevrons)
STAGING_KERNEL(byCall)
STAGING_KERNEL(cooperative)
STAGING_KERNEL(configured)
STAGING_KERNEL(configuredWithArray)
STAGING_KERNEL(graphNode)
STAGING_KERNEL(anyNode)
STAGING_KERNEL(driver)
STAGING_KERNEL(driverConfigured)
STAGING_KERNEL(child)
extern "C" STAGING_KERNEL(byName)

void runtime(float *out) {
  void *args[] = {&out};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'chevrons' is launched with 49156 bytes
  chevrons<<<1, 32, Bytes>>>(out);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'byCall' is launched with 49156 bytes
  cudaLaunchKernel((void *)byCall, 1, 32, args, Bytes, nullptr);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'cooperative' is launched with 49156 bytes
  cudaLaunchCooperativeKernel(cooperative, 1, 32, args, Bytes);

  cudaLaunchConfig_t config = {};
  config.gridDim = 1;
  config.blockDim = 32;
  config.dynamicSmemBytes = Bytes;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'configured' is launched with 49156 bytes
  cudaLaunchKernelEx(&config, configured, out);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'configuredWithArray' is launched with 49156 bytes
  cudaLaunchKernelExC(&config, (void *)configuredWithArray, args);
}

void graphs(cudaGraph_t graph, float *out) {
  void *args[] = {&out};
  cudaGraphNode_t node;
  const cudaKernelNodeParams kernel = {(void *)graphNode, dim3(1), dim3(32), Bytes, args, nullptr};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'graphNode' is launched with 49156 bytes
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel);

  cudaGraphNodeParams any = {cudaGraphNodeTypeKernel};
  any.kernel.func = (void *)anyNode;
  any.kernel.gridDim = dim3(1);
  any.kernel.blockDim = dim3(32);
  any.kernel.sharedMemBytes = Bytes;
  any.kernel.kernelParams = args;
#if CUDART_VERSION >= 13000
#define NO_EDGES nullptr, nullptr, 0
#else
#define NO_EDGES nullptr, 0
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'anyNode' is launched with 49156 bytes
  cudaGraphAddNode(&node, graph, NO_EDGES, &any);
}

void driverApi(CUmodule module, float *out) {
  void *args[] = {&out};
  CUfunction function;
  cudaGetFuncBySymbol(&function, (void *)driver);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'driver' is launched with 49156 bytes
  cuLaunchKernel(function, 1, 1, 1, 32, 1, 1, Bytes, nullptr, args, nullptr);

  cuModuleGetFunction(&function, module, "byName");
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'byName' is launched with 49156 bytes
  cuLaunchKernel(function, 1, 1, 1, 32, 1, 1, Bytes, nullptr, args, nullptr);

  const CUlaunchConfig config = {1, 1, 1, 32, 1, 1, Bytes};
  cudaGetFuncBySymbol(&function, (void *)driverConfigured);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'driverConfigured' is launched with 49156 bytes
  cuLaunchKernelEx(&config, function, args, nullptr);
}

__global__ void parent(float *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'child' is launched with 49156 bytes
  child<<<1, 32, Bytes>>>(out);
}
