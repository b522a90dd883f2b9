// A wmma load reads a whole tile, of which other warps wrote part.
// RUN: %check %s --arch=sm_80 -- -DFAULT
// RUN: %silent %s --arch=sm_80
#include "Inputs/harness.h"
#include <mma.h>

namespace wmma = nvcuda::wmma;

__global__ void copyTile(const int *in, int *out) {
  __shared__ alignas(32) int tile[16 * 16];
  tile[threadIdx.x] = in[threadIdx.x] + 1;
#ifndef FAULT
  __syncthreads();
#endif
  if (threadIdx.x < 32) {
    wmma::fragment<wmma::accumulator, 16, 16, 16, int> fragment;
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
    wmma::load_matrix_sync(fragment, tile, 16, wmma::mem_row_major);
    wmma::store_matrix_sync(out, fragment, 16, wmma::mem_row_major);
  }
}

int main() {
  int *out = input();
  copyTile<<<1, 256>>>(input(), out);
  return compare(out, 256, [](int i) { return i + 1; });
}
