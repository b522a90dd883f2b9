// Each kernel is proved for all sizes. With -DFAULT each has one fault, and loses that proof.
// RUN: %statuses %s | FileCheck %s --implicit-check-not=finding --implicit-check-not=partial
// RUN: %statuses %s -- -DFAULT | FileCheck %s --check-prefix=FAULT
#ifdef FAULT
#define EITHER(right, wrong) wrong
#else
#define EITHER(right, wrong) right
#endif

// CHECK: proved tiles: [bounds alignment races barriers] []
// FAULT: proved tiles: [bounds alignment barriers]
__global__ void tiles(const float *in, float *out, int n) {
  __shared__ float s[128];
  float sum = 0;
  for (int base = 0; base < n; base += 128) {
    s[threadIdx.x] = base + threadIdx.x < n ? in[base + threadIdx.x] : 0;
    __syncthreads();
    for (int j = 0; j < 128; ++j) sum += s[j];
    if (EITHER(true, base != 4096)) __syncthreads();
  }
  out[threadIdx.x] = sum;
}

// CHECK: proved tree: [bounds alignment races barriers] []
// FAULT: proved tree: [alignment barriers]
__global__ void tree(const float *in, float *out) {
  extern __shared__ float s[];
  s[threadIdx.x] = in[threadIdx.x];
  for (unsigned step = (blockDim.x + EITHER(0, 1)) / 2; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step) s[threadIdx.x] += s[threadIdx.x + step];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = s[0];
}

// CHECK: proved carriedStage: [bounds alignment races barriers] []
// FAULT: proved carriedStage: [bounds alignment barriers]
__global__ void carriedStage(const float *in, float *out, int n) {
  __shared__ float s[2][128];
  int stage = 0;
  for (int i = 0; i < n; ++i, stage ^= EITHER(1, 0)) {
    s[stage][threadIdx.x] = in[i];
    __syncthreads();
    out[threadIdx.x] += s[stage][127 - threadIdx.x];
  }
}

// CHECK: proved sameValue: [bounds alignment races barriers] []
// FAULT: proved sameValue: [bounds alignment barriers]
__global__ void sameValue(const float *in, float *out, int n) {
  __shared__ int last;
  last = EITHER(n - 1, n - threadIdx.x);
  __syncthreads();
  out[threadIdx.x] = last;
}

// CHECK: proved copies: [bounds alignment races barriers] []
// FAULT: proved copies: [bounds alignment barriers]
__global__ void copies(const float *in, float *out, int n) {
  __shared__ float s[3][128];
  const auto fetch = [&](int i) {
    const unsigned to = __cvta_generic_to_shared(&s[i % 3][threadIdx.x]);
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4; cp.async.commit_group;" ::"r"(to), "l"(in + i));
  };
  fetch(0);
  for (int i = 0; i < n; ++i) {
    fetch(i + 1);
    asm volatile("cp.async.wait_group %0;" ::"n"(EITHER(1, 2)));
    __syncthreads();
    out[threadIdx.x] += s[i % 3][127 - threadIdx.x];
  }
}

// CHECK: proved swizzle: [bounds alignment races barriers] []
// FAULT: proved swizzle: [bounds alignment barriers]
__global__ void swizzle(const float *in, float *out, int n) {
  __shared__ float s[16][8];
  const int row = threadIdx.x / 8, column = threadIdx.x % 8;
  s[row][EITHER(column ^ row % 8, column | row % 8)] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = s[15 - row][column];
}

// CHECK: proved lanes: [bounds alignment races barriers] []
// FAULT: proved lanes: [bounds alignment barriers]
__global__ void lanes(const float *in, float *out, int n) {
  __shared__ float s[128];
  s[threadIdx.x] = in[threadIdx.x];
  __syncwarp();
  out[threadIdx.x] = s[threadIdx.x ^ EITHER(16, 32)];
}

// CHECK: proved vectors: [bounds alignment races barriers] []
// FAULT: proved vectors: [bounds races barriers]
__global__ void vectors(const float *in, float *out, int n) {
  __shared__ __align__(16) float s[1024];
  float4 *wide = reinterpret_cast<float4 *>(s + n % 8 * EITHER(4, 2));
  wide[threadIdx.x] = reinterpret_cast<const float4 *>(in)[threadIdx.x];
}

// CHECK: proved rows: [bounds alignment races barriers] []
// FAULT: proved rows: [bounds alignment]
__global__ void rows(const float *in, float *out, int n) {
  __shared__ float s[128];
  for (int i = 0; i < in[EITHER(blockIdx.x, threadIdx.x)]; ++i) {
    __syncthreads();
    s[threadIdx.x] = i;
  }
  __syncthreads();
  out[threadIdx.x] = s[0];
}

void run(float *in, float *out, int n, int threads) {
  if (n < 1 || n > 8192 || threads < 1 || threads > 1024) return;
  tree<<<4, threads, threads * sizeof(float)>>>(in, out);
  tiles<<<1, 128>>>(in, out, n);
  carriedStage<<<1, 128>>>(in, out, n);
  sameValue<<<1, 128>>>(in, out, n);
  copies<<<1, 128>>>(in, out, n);
  swizzle<<<1, 128>>>(in, out, n);
  lanes<<<1, 128>>>(in, out, n);
  vectors<<<1, 128>>>(in, out, n);
  rows<<<n, 128>>>(in, out, n);
}
