// The solver picks what no usual value reaches. Without -DFAULT all is reached, and silent.
// RUN: %check %s -- -DFAULT
// RUN: %silent %s
#ifdef FAULT
#define BARRIER()
#else
#define BARRIER() __syncthreads()
#endif

__global__ void oneRound(const float *in, float *out, int n) {
  __shared__ float s[128];
  for (int i = 0; i < n; ++i) {
    s[threadIdx.x] = in[i];
    if (i * 3 + 1 != 2332) __syncthreads(); else BARRIER();
    // CHECK: :[[@LINE+1]]:{{.*}} [smem-missing-sync]
    out[threadIdx.x] += s[127 - threadIdx.x];
    __syncthreads();
  }
}

__global__ void sentinel(const int *labels, float *out) {
  __shared__ float s[128];
  s[threadIdx.x] = out[threadIdx.x];
  if (labels[blockIdx.x] != -100) __syncthreads(); else BARRIER();
  // CHECK: :[[@LINE+2]]:{{.*}} [smem-missing-sync]
  // CHECK: where it reads -100 from global memory
  out[threadIdx.x] = s[127 - threadIdx.x];
}

__device__ unsigned arrived;
__global__ void lastBlock(float *out) {
  __shared__ bool last;
  __shared__ float s[128];
  if (threadIdx.x == 0) {
    __threadfence();
    last = atomicInc(&arrived, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (!last) return;
  s[threadIdx.x] = out[threadIdx.x];
  BARRIER();
  // CHECK: :[[@LINE+1]]:{{.*}} [smem-missing-sync]
  out[threadIdx.x] = s[127 - threadIdx.x];
}

__global__ void oneBlock(float *out) {
  __shared__ float s[128];
  if (blockIdx.x * 7 != 49'000) return;
  s[threadIdx.x] = threadIdx.x;
  BARRIER();
  // CHECK: :[[@LINE+2]]:{{.*}} [smem-missing-sync]
  // CHECK: in block (7000, 0, 0)
  out[threadIdx.x] = s[127 - threadIdx.x];
}

__global__ void emptyRow(const int *offsets, float *out) {
  __shared__ float s[128];
  s[threadIdx.x] = 0;
  BARRIER();
  for (int i = offsets[blockIdx.x]; i < offsets[blockIdx.x + 1]; ++i) __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} [smem-missing-sync]
  out[threadIdx.x] = s[127 - threadIdx.x];
}

__global__ void factored(float *out, int rows, int columns) {
  __shared__ float s[128];
  s[threadIdx.x] = rows * columns;
  BARRIER();
  // CHECK: :[[@LINE+1]]:{{.*}} [smem-missing-sync]
  out[threadIdx.x] = s[127 - threadIdx.x];
}
void launchFactored(float *out, int rows, int columns) {
  if (rows > 1 && columns > 1 && rows * columns == 3599) factored<<<1, 128>>>(out, rows, columns);
}

// For most sizes the host passes a number of its own, under which the access is dead.
__global__ void hostCase(float *out, int slices) {
  __shared__ float s[128];
  if (slices <= 1) return;
  s[threadIdx.x] = slices;
  BARRIER();
  // CHECK: :[[@LINE+1]]:{{.*}} [smem-missing-sync]
  out[threadIdx.x] = s[127 - threadIdx.x];
}
void launchHostCase(float *out, int n) { hostCase<<<1, 128>>>(out, n % 1000 == 777 ? n / 16 : 1); }

// The solver gives the size, and only negative input then enters the branch.
__global__ void negative(float *out, int n) {
  __shared__ float s[128];
  if (n % 1000 != 777 || out[blockIdx.x * 4] + out[blockIdx.x * 4 + 1] > -1) return;
  s[threadIdx.x] = n;
  BARRIER();
  // CHECK: :[[@LINE+1]]:{{.*}} [smem-missing-sync]
  out[threadIdx.x + 128] = s[127 - threadIdx.x];
}
void launchNegative(float *out, int n) { negative<<<1, 128>>>(out, n); }

template <int Size> __global__ void largeArgument(float *out) {
  __shared__ float s[Size];
  s[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  if constexpr (Size >= 1024) {
    if (threadIdx.x < 512) s[threadIdx.x] += s[threadIdx.x + 512];
    BARRIER();
  }
  // CHECK: :[[@LINE+1]]:{{.*}} [smem-missing-sync]
  out[threadIdx.x] = s[Size - 1 - threadIdx.x];
}
template <int Size> void launchAny(float *out) { largeArgument<Size><<<1, Size>>>(out); }

void run(const float *in, const int *words, float *out, int n) {
  oneRound<<<1, 128>>>(in, out, n);
  sentinel<<<4, 128>>>(words, out);
  lastBlock<<<800, 128>>>(out);
  oneBlock<<<10'000, 128>>>(out);
  emptyRow<<<4, 128>>>(words, out);
}
