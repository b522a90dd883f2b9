// Pointers that are all guessed to be null do not alias, so no store changes what a thread reads.
// RUN: %silent %s -- -DINDEX=blockIdx.x
// RUN: %check %s -- -DINDEX=threadIdx.x
struct Buffers {
  const bool *flags;
  bool *done;
  int *out;
};

__global__ void choose(const bool *flags, bool *done, int *out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x;
  const bool flag = flags[INDEX];
  done[blockIdx.x] = !flag;
  if (flag) {
    // CHECK: [smem-divergent-barrier]
    __syncthreads();
    out[threadIdx.x] = tile[63 - threadIdx.x];
  }
}

void launch(const Buffers &buffers) { choose<<<1, 64>>>(buffers.flags, buffers.done, buffers.out); }
