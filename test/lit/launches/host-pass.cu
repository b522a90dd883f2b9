// Host code is read without `__CUDA_ARCH__`, and a device's properties are those of a real GPU.
// RUN: %statuses %s -- -arch=sm_80 -DFAULT=1 | FileCheck %s --implicit-check-not=finding
// RUN: %statuses %s -- -arch=sm_80 -DFAULT=0 | FileCheck %s --check-prefix=SILENT --implicit-check-not=finding
// SILENT-COUNT-4: checked

#if __CUDA_ARCH__ >= 800 || !FAULT
#define TILE 128
#else
#define TILE 64
#endif

__global__ void tiled(float *data) {
  extern __shared__ float s[];
  data[threadIdx.x] = s[TILE - 1 - threadIdx.x] = 1;
}
// CHECK-DAG: finding host-pass.cu:[[@LINE+1]] smem-launch-size
void launchTiled(float *data) { tiled<<<1, 64, TILE * sizeof(float)>>>(data); }

__global__ void guarded(float *data) {
  extern __shared__ float s[];
  data[threadIdx.x] = s[threadIdx.x] = 1;
}
void launchGuarded(float *data) {
#ifndef __CUDA_ARCH__
  if (!FAULT)
    cudaFuncSetAttribute(guarded, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  // CHECK-DAG: finding host-pass.cu:[[@LINE+1]] smem-limit
  guarded<<<1, 64, 65536>>>(data);
#endif
}

// The opt-in fails, since the static bytes come on top of the device's most.
__global__ void greedy(float *data) {
  __shared__ float scales[64];
  extern __shared__ float s[];
  s[threadIdx.x] = scales[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = s[0] * scales[0];
}
void launchGreedy(float *data) {
  int most = 0;
  cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  cudaFuncSetAttribute(greedy, cudaFuncAttributeMaxDynamicSharedMemorySize, most - (FAULT ? 0 : 256));
  // CHECK-DAG: finding host-pass.cu:{{[0-9]+}} smem-limit: {{.*}}greedy
  greedy<<<1, 64, 65536>>>(data);
}

__global__ void huge(float *data) {
  extern __shared__ float s[];
  data[threadIdx.x] = s[threadIdx.x] = 1;
}
void launchHuge(float *data) {
  int most = 0;
  cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  if (!FAULT && 262144 > most)
    return;
  cudaFuncSetAttribute(huge, cudaFuncAttributeMaxDynamicSharedMemorySize, 262144);
  // CHECK-DAG: finding host-pass.cu:{{[0-9]+}} smem-limit: {{.*}}huge
  huge<<<1, 64, 262144>>>(data);
}
