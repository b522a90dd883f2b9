// The caller picks the block. That excuses an overrun only if some block avoids it.
// RUN: %check %s -- -DELEMENT=1
// RUN: %silent %s -- -DELEMENT=4

__global__ void reverseRow(float *data, int width) {
  extern __shared__ float row[];
  for (int i = threadIdx.x; i < width; i += blockDim.x) row[i] = data[i];
  __syncthreads();
  for (int i = threadIdx.x; i < width; i += blockDim.x) data[i] = row[width - 1 - i];
}

// Meant for a block of `width / 4` threads.
__global__ void reverseByFours(float *data, int width) {
  extern __shared__ float row[];
  for (int i = 0; i < 4; ++i) row[threadIdx.x + i * (width / 4)] = data[threadIdx.x + i];
  __syncthreads();
  data[threadIdx.x] = row[0];
}

void launch(float *data, int width, int threads) {
  // CHECK: :[[@LINE+1]]:{{.*}} [smem-launch-size]
  reverseRow<<<1, threads, width * ELEMENT>>>(data, width);
  reverseByFours<<<1, threads, width * sizeof(float)>>>(data, width);
}
