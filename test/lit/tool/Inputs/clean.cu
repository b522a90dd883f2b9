__global__ void reverse(int *out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

void launch(int *out) { reverse<<<1, 64>>>(out); }
