#include "size.h"

__global__ void fill(int *out) {
  __shared__ int tile[SIZE];
  tile[threadIdx.x] = 1;
  out[threadIdx.x] = tile[threadIdx.x];
}

void launch(int *out) { fill<<<1, 64>>>(out); }
