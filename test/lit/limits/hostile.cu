// Code that could make the analysis crash, hang or run out of memory. Each kernel gets a status,
// and a fault beside them is still found.
// RUN: ulimit -v 4000000 -t 120
// RUN: %statuses %s --no-cache | FileCheck %s --implicit-check-not=finding

// CHECK-DAG: kernel endless partial: it did not end within the limit on steps
__global__ void endless(int *out) {
  __shared__ unsigned s[64];
  for (unsigned i = 1;; i = i * 1664525 + 1013904223)
    atomicAdd(&s[i >> 26], 1);
}

// CHECK-DAG: kernel spinOnShared partial: it did not end within the limit on steps
__global__ void spinOnShared(int *out) {
  __shared__ volatile int flag;
  if (threadIdx.x == 0)
    flag = 0;
  __syncthreads();
  while (flag == 0) {
  }
  out[0] = flag;
}

// Another block may set it.
// CHECK-DAG: kernel spinOnGlobal checked
__global__ void spinOnGlobal(volatile int *flag, int *out) {
  __shared__ int s[64];
  while (*flag != 12345) {
  }
  s[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = s[63 - threadIdx.x];
}

__device__ int descend(int *s, int n) {
  s[threadIdx.x] = n;
  return n == 0 ? 0 : descend(s, n - 1) + descend(s, n + 1);
}
// CHECK-DAG: kernel recursive partial: the instruction or call at {{.*}} is not modelled
__global__ void recursive(int *out) {
  __shared__ int s[64];
  out[0] = descend(s, out[1]);
}

template <int Depth> __device__ void doubling(int *s) {
  if constexpr (Depth == 0) {
    s[threadIdx.x] += 1;
  } else {
    doubling<Depth - 1>(s);
    doubling<Depth - 1>(s);
  }
}
// CHECK-DAG: finding hostile.cu:[[@LINE+2]] smem-not-analyzed
// CHECK-DAG: kernel exponential skipped: it is larger than the limit of
__global__ void exponential() {
  __shared__ int s[64];
  doubling<40>(s);
}

// CHECK-DAG: finding hostile.cu:{{.*}} smem-limit
// CHECK-DAG: finding hostile.cu:[[@LINE+2]] smem-not-analyzed
// CHECK-DAG: kernel hugeShared skipped: its 1073741824 bytes
__global__ void hugeShared(char *out) {
  __shared__ char s[1 << 30];
  s[threadIdx.x] = 1;
  out[0] = s[threadIdx.x];
}

// CHECK-DAG: kernel hugeLocal checked
__global__ void hugeLocal(int *out) {
  __shared__ int s[64];
  char local[1 << 30] = {};
  local[out[0]] = 1;
  s[threadIdx.x] = local[out[1]];
  out[threadIdx.x] = s[threadIdx.x];
}

// CHECK-DAG: kernel byZero partial: the shared address at {{.*}} rests on a value that is not modelled
__global__ void byZero(int *out, int zero, int least) {
  __shared__ int s[64];
  s[threadIdx.x / zero + least / (zero - 1) + least % (zero - 1)] = 1;
}

// CHECK-DAG: kernel wildPointers checked
__global__ void wildPointers(int ***out) {
  __shared__ int s[64];
  s[threadIdx.x] = ***out + *reinterpret_cast<int *>(0xDEADBEEF00 + threadIdx.x * 4);
  *reinterpret_cast<int *>(8) = s[threadIdx.x];
}

// CHECK-DAG: kernel noThreads partial: no values were found that give the launch at {{.*}} a legal block
__global__ void noThreads(int *out) {
  __shared__ int s[64];
  out[0] = s[threadIdx.x] = 1;
}

// CHECK-DAG: kernel millionThreads partial
__global__ void millionThreads(int *out) {
  __shared__ int s[64];
  out[0] = s[threadIdx.x] = 1;
}

__global__ void racy(int *out) {
  __shared__ int s[64];
  s[threadIdx.x] = out[threadIdx.x];
  // CHECK-DAG: finding hostile.cu:[[@LINE+1]] smem-missing-sync
  out[threadIdx.x] = s[63 - threadIdx.x];
}

void launch(int *out) {
  endless<<<1, 64>>>(out);
  spinOnShared<<<1, 64>>>(out);
  spinOnGlobal<<<1, 64>>>(out, out);
  recursive<<<1, 64>>>(out);
  exponential<<<1, 64>>>();
  hugeShared<<<1, 64>>>(nullptr);
  hugeLocal<<<1, 64>>>(out);
  byZero<<<1, 64>>>(out, 0, -2147483647 - 1);
  wildPointers<<<1, 64>>>(nullptr);
  noThreads<<<1, 0>>>(out);
  millionThreads<<<1, 1000000>>>(out);
  racy<<<1, 64>>>(out);
}
