// A wmma tile of bytes may start at any multiple of 16.
// RUN: %check %s -- -DSTART=8
// RUN: %silent %s -- -DSTART=16
#include <mma.h>
using namespace nvcuda;

__global__ void tile(int *out) {
  __shared__ alignas(32) unsigned char bytes[16][32];
  for (int row = 0; row < 16; ++row)
    bytes[row][threadIdx.x] = 1;
  __syncwarp();
  wmma::fragment<wmma::matrix_a, 16, 16, 16, unsigned char, wmma::row_major> a;
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-misaligned]
  wmma::load_matrix_sync(a, &bytes[0][START], 32);
  out[threadIdx.x] = a.x[0];
}

void launch(int *out) { tile<<<1, 32>>>(out); }
