// One thread clears a flag and many raise it. Only the first of them changes its value, yet all
// race with the clearing, so __syncwarp() is no repair.
// RUN: %check %s -- -DFAULT
// RUN: %check %s -- -DNARROW
// RUN: %silent %s

#if defined(FAULT)
#define SYNC()
#elif defined(NARROW)
#define SYNC() __syncwarp()
#else
#define SYNC() __syncthreads()
#endif

__global__ void clearerRaises(const int *in, int *out) {
  __shared__ int any;
  if (threadIdx.x == 0)
    any = 0;
  SYNC();
  if (in[threadIdx.x] > 0)
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
    any = 1;
  __syncthreads();
  out[threadIdx.x] = any;
}

__global__ void neighbourRaises(const int *in, int *out) {
  __shared__ bool any;
  if (threadIdx.x == 0)
    any = false;
  SYNC();
  if (threadIdx.x % 2 == 1 && in[threadIdx.x] > 0)
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
    any = true;
  __syncthreads();
  out[threadIdx.x] = any;
}

__global__ void lastWarpClears(const int *in, int *out) {
  __shared__ int any;
  if (threadIdx.x == 70)
    any = 0;
  SYNC();
  if (threadIdx.x % 2 == 1 && in[threadIdx.x] > 0)
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
    any = 1;
  __syncthreads();
  out[threadIdx.x] = any;
}

// The read is named as the later access, though other warps may run it first.
__global__ void everyoneReads(int *out) {
  __shared__ int any;
  if (threadIdx.x == 0)
    any = 0;
  SYNC();
  // CHECK: :[[@LINE+1]]:{{.*}} reads 'any' with no barrier after thread 0 writes it
  out[threadIdx.x] = any;
}

// A flag that is stored with one value throughout does not race, whatever its neighbours do.
__global__ void sameWord(int *out) {
  __shared__ __align__(4) char flags[4];
  if (threadIdx.x < 2)
    flags[threadIdx.x] = 1;
  if (threadIdx.x == 1)
    flags[1] = 2;
  if (threadIdx.x >= 32)
    flags[0] = 1;
  __syncthreads();
  out[threadIdx.x] = flags[threadIdx.x % 2];
}

void launch(int *in, int *out) {
  clearerRaises<<<1, 96>>>(in, out);
  neighbourRaises<<<1, 96>>>(in, out);
  lastWarpClears<<<1, 96>>>(in, out);
  everyoneReads<<<1, 96>>>(out);
  sameWord<<<1, 96>>>(out);
}
