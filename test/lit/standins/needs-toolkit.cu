// Without a toolkit, a kernel that needs one is skipped, and its neighbour is still checked.
// RUN: %status 1 %smem-tidy %s --cuda-path=none | FileCheck %s --implicit-check-not=warning:
// RUN: %smem-tidy %s

#include <mma.h>

// CHECK: [[@LINE+1]]:{{.*}} warning: {{.*}}mma.h{{.*}}CUDA Toolkit{{.*}} [smem-not-analyzed]
__global__ void tensorCores() {
  __shared__ __align__(32) float tile[256];
  nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> zeros;
  nvcuda::wmma::fill_fragment(zeros, 0.f);
  nvcuda::wmma::store_matrix_sync(tile, zeros, 16, nvcuda::wmma::mem_row_major);
}

__global__ void plain(int *out) {
  __shared__ int slots[32];
  slots[threadIdx.x] = 1;
  out[threadIdx.x] = slots[threadIdx.x];
}

void launch(int *out) {
  tensorCores<<<1, 32>>>();
  plain<<<1, 32>>>(out);
}
