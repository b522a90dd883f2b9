// Whatever no run established keeps a kernel from `checked`, and none of it gives a finding.
// Floating-point arithmetic keeps the solver from reaching or proving it.
// RUN: %statuses %s -- -DOPEN=1 | FileCheck %s --implicit-check-not=finding
// RUN: %silent %s -- -DOPEN=0

// CHECK-DAG: kernel unsolved partial: no values were found that give the launch at open.cu:
__global__ void unsolved(float *out, int rows, int columns) {
  __shared__ float s[256];
  out[rows * columns] = s[threadIdx.x] = 1;
}

// CHECK-DAG: kernel endless partial: it did not end within the limit on steps
__global__ void endless(float *out, int n) {
  __shared__ float s[256];
  unsigned hash = threadIdx.x;
  for (long i = 0; i * i < (OPEN ? (long)n * n * n * n * n : 9); ++i)
    hash = hash * 5 + 1;
  s[hash * 1.f < 0 ? 0 : threadIdx.x] = 1;
  out[threadIdx.x] = s[threadIdx.x];
}

// CHECK-DAG: kernel untaken partial: no values or input that were tried reach the shared access
__global__ void untaken(const int *in, int *out) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  if (OPEN ? in[0] * .5f == 777777 : in[0] > 0)
    s[threadIdx.x] = 2;
  out[threadIdx.x] = s[threadIdx.x];
}

// CHECK-DAG: kernel oneRound partial: no values or input that were tried take the {{loop at .* twice|other way}}
__global__ void oneRound(const int *in, int *out) {
  __shared__ int s[64];
  int round = 0;
  do {
    s[int(threadIdx.x * 1.f)] = round;
    __syncthreads();
    out[threadIdx.x] += s[63 - threadIdx.x];
    __syncthreads();
  } while (OPEN ? in[round++] * .5f == 777777 : ++round < 2);
}

#if OPEN
__device__ float blockSum(float value);
#else
__device__ float blockSum(float value) { return value; }
#endif
// CHECK-DAG: kernel callsOut partial: {{.*}}blockSum
__global__ void callsOut(float *data) { data[threadIdx.x] = blockSum(data[threadIdx.x]); }

__device__ float same(float value) { return value; }
__device__ float mirrored(float value) {
  __shared__ float s[64];
  s[threadIdx.x] = value;
  __syncthreads();
  return s[63 - threadIdx.x];
}
__device__ float (*operations[])(float) = {same, OPEN ? mirrored : same};
// CHECK-DAG: kernel indirect {{partial|skipped}}
__global__ void indirect(float *data, int which) {
  data[threadIdx.x] = operations[which](data[threadIdx.x]);
}

// CHECK-DAG: kernel madeUp partial
__global__ void madeUp(int *out) {
  __shared__ int s[64];
  unsigned index = threadIdx.x;
#if OPEN
  asm("future.b32 %0, %0;" : "+r"(index));
#endif
  s[threadIdx.x] = 1;
  out[threadIdx.x] = s[index];
}

// The count is stale once rounds are skipped, and would put the index out of bounds.
// CHECK-DAG: kernel stale partial
__global__ void stale(float *out) {
  constexpr int Rounds = OPEN ? 2000000 : 20;
  __shared__ int done;
  __shared__ float s[256];
  if (threadIdx.x == 0)
    done = 0;
  for (int i = 0; i < Rounds; ++i) {
    __syncthreads();
    if (threadIdx.x == 0)
      ++done;
  }
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x + Rounds - done] = 1;
}

void launch(int *numbers, float *data, int rows, int columns) {
  unsolved<<<1, 256>>>(data, 1, 1);
  if (rows > 1 && columns > 1 && rows * columns == (OPEN ? 3607 : 4096))
    unsolved<<<1, 128>>>(data, rows, columns);
  endless<<<1, 256>>>(data, rows);
  untaken<<<1, 64>>>(numbers, numbers + 64);
  oneRound<<<1, 64>>>(numbers, numbers + 64);
  callsOut<<<1, 64>>>(data);
  indirect<<<1, 64>>>(data, rows);
  madeUp<<<1, 64>>>(numbers);
  stale<<<1, 256>>>(data);
}
