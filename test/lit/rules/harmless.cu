// A race that cannot change a result is silent, and its near twin is not.
// RUN: %check %s -- -DFAULT=1
// RUN: %silent %s -- -DFAULT=0

// The store needs every lane's read, unless the shuffles stay within half the warp.
__global__ void throughShuffles(float *data) {
  __shared__ float s[32];
  s[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  float sum = s[threadIdx.x];
  for (int distance = FAULT ? 8 : 16; distance > 0; distance /= 2)
    sum += __shfl_xor_sync(~0u, sum, distance);
  if (threadIdx.x == 31)
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-warp-sync]
    s[0] = sum;
  __syncthreads();
  data[threadIdx.x] = s[0];
}

// All lanes hold the same sum, even where it is a NaN.
__global__ void sameSum(const unsigned *bits, float *out) {
  __shared__ float total;
  float sum = __uint_as_float(bits[threadIdx.x] | 0x7FC00000);
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_xor_sync(~0u, sum, distance);
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-write-race]
  total = FAULT ? threadIdx.x : sum;
  __syncthreads();
  out[threadIdx.x] = total;
}

// Thread 1 raises the flag after the clearing, so it ends up raised whenever the others store.
__global__ void raisedAnyway(int *out) {
  __shared__ int any;
  if (threadIdx.x == 0)
    any = 0;
  __syncwarp();
  if (threadIdx.x % 2 == 1 && (!FAULT || threadIdx.x > 32))
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
    any = 1;
  __syncthreads();
  out[threadIdx.x] = any;
}

__global__ void handshake(float *data) {
  __shared__ volatile int full;
  __shared__ float box;
  if (threadIdx.x == 0)
    full = 0;
  __syncthreads();
  for (int i = 0; i < 4; ++i) {
    if (threadIdx.x == 0) {
      while (full) {}
      __threadfence_block();
      if (!FAULT)
        box = data[i];
      __threadfence_block();
      full = 1;
      if (FAULT)
        box = data[i];
    } else if (threadIdx.x == 32) {
      while (!full) {}
      __threadfence_block();
      // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
      data[9 + i] = box;
      __threadfence_block();
      full = 0;
    }
  }
}

void launch(float *data, unsigned *bits, int *out) {
  throughShuffles<<<1, 32>>>(data);
  sameSum<<<1, 32>>>(bits, data);
  raisedAnyway<<<1, 96>>>(out);
  handshake<<<1, 64>>>(data);
}
