// A reduction has steps for blocks that its array was never meant for. They count only if the
// rest of the kernel suits such a block.
// RUN: %silent %s -- -DFILLS_ALL=true
// RUN: %check %s -- -DFILLS_ALL=false

__global__ void sum(const int *in, int *out, unsigned count) {
  __shared__ int partial[128];
  const unsigned tid = threadIdx.x;
  if (tid >= count) return;
  if (FILLS_ALL || tid < 128) partial[tid] = in[tid];
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} [smem-out-of-bounds]
  if (blockDim.x >= 256 && tid < 128) partial[tid] += partial[tid + 128];
  __syncthreads();
  if (blockDim.x >= 128 && tid < 64) partial[tid] += partial[tid + 64];
  __syncthreads();
  if (tid == 0) *out = partial[0];
}
