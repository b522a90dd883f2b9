// RUN: split-file %s %t
// RUN: %check %t/bad.cu
// RUN: %silent %t/good.cu

//--- bad.cu
__global__ void externScalars(int *out) {
  // CHECK: :[[@LINE+1]]:25: warning: 'extern' does not put 'sid' and 'eid' in the launch's dynamic shared memory{{.*}} [smem-declaration]
  extern __shared__ int sid, eid;
  if (threadIdx.x == 0) {
    sid = 1;
    eid = 2;
  }
  __syncthreads();
  out[threadIdx.x] = eid - sid;
}

__global__ void externSized(int *out) {
  // CHECK: :[[@LINE+2]]:25: warning: 'extern' does not put 'sized' in
  // CHECK: note: drop 'extern' to keep this size, or write 'sized[]' to take it from the launch
  extern __shared__ int sized[64];
  sized[threadIdx.x] = 1;
  out[threadIdx.x] = sized[threadIdx.x];
}

__device__ int localList(int n) {
  // CHECK: :[[@LINE+1]]:7: warning: the bound 'n' of 'list' is not a compile-time constant, and device code has no variable-length arrays [smem-declaration]
  int list[n];
  list[0] = n;
  return list[0];
}

__global__ void runTimeBound(int *out, int n) {
  // CHECK: :[[@LINE+2]]:18: warning: the bound 'n' of __shared__ array 's' is not a compile-time constant [smem-declaration]
  // CHECK: note: write 'extern __shared__ int s[];' and give its size in bytes
  __shared__ int s[n];
  s[threadIdx.x] = 1;
  out[threadIdx.x] = s[threadIdx.x];
}

template <class T> __global__ void blockSizedBound(T *out) {
  // CHECK: :[[@LINE+1]]:16: warning: the bound 'blockDim.x' of __shared__ array 'tile'
  __shared__ T tile[4][blockDim.x];
  out[0] = tile[0][0];
}

__global__ void initialized(int *out) {
  // CHECK: :[[@LINE+1]]:18: warning: __shared__ variable 'count' has an initializer
  __shared__ int count = 0;
  atomicAdd(&count, 1);
  __syncthreads();
  out[threadIdx.x] = count;
}

template <class T> __global__ void twoTypes(T *out) {
  // CHECK: :[[@LINE+2]]:23: warning: extern __shared__ array 'buffer' is declared with two types ('int[]' vs 'float[]')
  // CHECK: note: declare bytes and cast them: {{.*}} T *buffer = reinterpret_cast<T *>(buffer_bytes);
  extern __shared__ T buffer[];
  buffer[threadIdx.x] = 1;
  out[threadIdx.x] = buffer[threadIdx.x];
}

__global__ void noSize(float *out) {
  // CHECK: :[[@LINE+1]]:20: warning: __shared__ array 'open' has no size
  __shared__ float open[];
  open[threadIdx.x] = 1;
  out[threadIdx.x] = open[threadIdx.x];
}

struct Tally {
  int sum = 0;
};

__global__ void memberInitializer(int *out) {
  // CHECK: :[[@LINE+1]]:20: warning: the initializer of 'sum' never runs for __shared__ variable 'tally'
  __shared__ Tally tally;
  atomicAdd(&tally.sum, 1);
  __syncthreads();
  out[threadIdx.x] = tally.sum;
}

void launch(int *ints, float *floats) {
  twoTypes<<<1, 32, 32 * sizeof(float)>>>(floats);
  twoTypes<<<1, 32, 32 * sizeof(int)>>>(ints);
  memberInitializer<<<1, 32>>>(ints);
}

//--- good.cu
struct Tally {
  int sum = 0;
};
struct Point {
  __device__ Point() : x(0) {}
  __device__ ~Point() { x = 1; }
  float x;
};
struct Empty {
  __device__ Empty() {}
  float x;
};

constexpr int Threads = 32;
extern __shared__ float rows[][4];

template <class T, int N> __global__ void objects(float *out) {
  __shared__ Tally tally;
  __shared__ T items[N];
  static __shared__ Empty empties[Threads];
  const int length = 2;
  float local[length] = {};
  if (threadIdx.x == 0)
    tally = Tally();
  items[threadIdx.x].x = empties[threadIdx.x].x = rows[threadIdx.x][0] = 1;
  __syncthreads();
  out[threadIdx.x] = tally.sum + items[0].x + empties[0].x + rows[0][0] + local[1];
}

template <class T> __global__ void oneType(T *out) {
  extern __shared__ T buffer[];
  buffer[threadIdx.x] = 1;
  out[threadIdx.x] = buffer[threadIdx.x];
}

void launch(float *out, int n) {
  float hostOnly[n];
  objects<Point, Threads><<<1, Threads, Threads * 4 * sizeof(float)>>>(out);
  oneType<<<1, 32, 32 * sizeof(float)>>>(out);
}
