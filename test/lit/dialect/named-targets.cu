// Each named target whose code differs is analysed, with the macros of its virtual architecture.
// RUN: %statuses %s --arch=sm_75,sm_80 | FileCheck %s
// RUN: %statuses %s -- -gencode arch=compute_75,code=sm_86 | FileCheck %s
// RUN: %statuses %s -- -arch=sm_80 -arch=sm_75 | FileCheck %s
// RUN: env NVCC_APPEND_FLAGS=-arch=sm_75 %statuses %s | FileCheck %s
// RUN: %statuses %s --arch=sm_80,sm_90 | FileCheck %s --check-prefix=SILENT --implicit-check-not=finding
// SILENT: kernel mirror checked

__global__ void mirror(float *data) {
  __shared__ float s[128];
  s[threadIdx.x] = data[threadIdx.x];
#if __CUDA_ARCH__ >= 800
  __syncthreads();
#endif
  // CHECK: finding named-targets.cu:[[@LINE+1]] smem-missing-sync
  data[threadIdx.x] = s[127 - threadIdx.x];
}
void launch(float *data) { mirror<<<1, 128>>>(data); }
