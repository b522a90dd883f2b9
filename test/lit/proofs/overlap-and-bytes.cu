// An overlap does not hide a launch that has too few bytes for a reason of its own.
// RUN: %check %s -- -DSHORT=1
// RUN: %status 1 %smem-tidy %s -- -DSHORT=0 | FileCheck %s --check-prefix=ALONE --implicit-check-not=warning:

__global__ void blend(float *out) {
  extern __shared__ float bytes[];
  float *first = bytes;
  float *second = bytes + 32;
  second[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  // ALONE: :[[@LINE+2]]:{{.*}}[smem-partition-overlap]
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-partition-overlap]
  first[threadIdx.x] = out[64 + threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = first[threadIdx.x] + second[threadIdx.x];
}

void launch(float *out) {
  blend<<<1, 64, 128 * sizeof(float)>>>(out);
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-launch-size]
  blend<<<1, 64, SHORT ? 128 : 128 * sizeof(float)>>>(out);
}
