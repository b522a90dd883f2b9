// A pipeline's wait has a case for each count of pending stages, and needs to be reached only once.
// RUN: %silent %s -- -DEARLY=false
// RUN: %check %s -- -DEARLY=true
#include <cuda/pipeline>

__global__ void staged(const float *in, float *out, int tiles) {
  __shared__ float tile[64];
  auto pipe = cuda::make_pipeline();
  for (int index = 0; index < tiles; ++index) {
    pipe.producer_acquire();
    cuda::memcpy_async(&tile[threadIdx.x], &in[index * 64 + threadIdx.x],
                       cuda::aligned_size_t<4>(4), pipe);
    pipe.producer_commit();
    const auto read = [&] {
      __syncthreads();
      // CHECK: :[[@LINE+1]]:{{.*}} [smem-async-wait]
      out[index * 64 + threadIdx.x] = tile[63 - threadIdx.x];
      __syncthreads();
    };
    if (EARLY) read();
    pipe.consumer_wait();
    if (!EARLY) read();
    pipe.consumer_release();
  }
}

void launch(const float *in, float *out, int tiles) { staged<<<1, 64>>>(in, out, tiles); }
