// A size is over the maximum only if no target fits it, and an open size is assumed to fit.
// RUN: %check %s --arch=sm_86 -- -I %S/Inputs
// RUN: %silent %s --arch=sm_80 -- -I %S/Inputs
// RUN: %check %s --arch=sm_80 --possible --checks=smem-unstated-assumption --check-prefix=POSSIBLE -- -I %S/Inputs
// RUN: %smem-tidy %s --arch=sm_80,sm_86 -- -I %S/Inputs
#include "kernels.cuh"

constexpr int Large = 128 * 1024;

STAGING_KERNEL(always)
void launchAlways(float *out) {
  cudaFuncSetAttribute(always, cudaFuncAttributeMaxDynamicSharedMemorySize, Large);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'always' is launched with 131072 bytes {{.*}} over the 101376 that the roomiest target, sm_86, allows
  always<<<1, 32, Large>>>(out);
}

STAGING_KERNEL(ifItFits)
void launchIfItFits(float *out) {
  int most = 0;
  cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  if (most < Large)
    return;
  cudaFuncSetAttribute(ifItFits, cudaFuncAttributeMaxDynamicSharedMemorySize, Large);
  ifItFits<<<1, 32, Large>>>(out);
}

STAGING_KERNEL(anySize)
void launchAnySize(float *out, int floats) {
  // POSSIBLE: :[[@LINE+1]]:{{.*}} warning: 'anySize' needs (floats + 1) * sizeof(float) <= 49152
  anySize<<<1, 32, (floats + 1) * sizeof(float)>>>(out);
}

__global__ void perArchitecture() {
  __shared__ float row[__CUDA_ARCH__ >= 900 ? 128 : 64];
  // POSSIBLE: :[[@LINE+1]]:{{.*}} warning: thread 64 may write 'row[64]'
  row[threadIdx.x] = 1;
}
void launchPerArchitecture(const cudaDeviceProp &device) {
  perArchitecture<<<1, device.major >= 9 ? 128 : 64>>>();
}
