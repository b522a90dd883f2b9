// Code that __CUDA_ARCH__ hides is parsed for a newer target, or counts against the kernel.
// RUN: %statuses %s -- -DSYNC= | FileCheck %s --check-prefixes=RACE,ANY --implicit-check-not=finding
// RUN: %statuses %s -- '-DSYNC=__syncthreads()' | FileCheck %s --check-prefix=ANY --implicit-check-not=finding
// RUN: %statuses %s --arch=sm_80 -- -DSYNC= | FileCheck %s --check-prefix=NAMED --implicit-check-not=smem-missing-sync

#define HOPPER 900
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= HOPPER
#define HAS_CLUSTERS
#endif

// ANY-DAG: kernel inPart checked
// Code for a GPU that the build does not target is no part of it.
// NAMED-DAG: kernel inPart checked
__global__ void inPart(int *out) {
  __shared__ int s[64];
  int *mirrored = s + 63 - threadIdx.x;
  s[threadIdx.x] = 1;
#ifdef HAS_CLUSTERS
  SYNC;
  // RACE-DAG: finding architectures.cu:[[@LINE+1]] smem-missing-sync
  out[threadIdx.x] = *mirrored;
#endif
}

// ANY-DAG: kernel whole checked
// NAMED-DAG: kernel whole skipped: __CUDA_ARCH__ hides
#if __CUDA_ARCH__ < 1000
#else
__global__ void whole(int *out) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  SYNC;
  // RACE-DAG: finding architectures.cu:[[@LINE+1]] smem-missing-sync
  out[threadIdx.x] = s[63 - threadIdx.x];
}
void launchWhole(int *out) { whole<<<1, 64>>>(out); }
#endif

// ANY-DAG: kernel older partial: __CUDA_ARCH__ hides
__global__ void older(int *out) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
#if __CUDA_ARCH__ < 700
  out[threadIdx.x] = s[threadIdx.x ^ 1];
#endif
}

// ANY-DAG: kernel unaffected checked
// NAMED-DAG: kernel unaffected checked
__global__ void unaffected(int *out) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
#if __CUDA_ARCH__ >= 900
  out[64] = 0;
#endif
#if !defined(__CUDA_ARCH__)
  s[0] = 0;
#endif
  out[threadIdx.x] = s[threadIdx.x];
}

void launch(int *out) {
  inPart<<<1, 64>>>(out);
  older<<<1, 64>>>(out);
  unaffected<<<1, 64>>>(out);
}
