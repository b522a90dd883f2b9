// Each lesson with one right answer is fixed, and the result is silent.
// RUN: split-file %s %t
// RUN: %smem-tidy --fix %t/before.cu
// RUN: diff %t/after.cu %t/before.cu
// RUN: %silent %t/before.cu

//--- before.cu
__global__ void scalars(int *out) {
  extern __shared__ int first, last;
  if (threadIdx.x == 0)
    first = last = 1;
  __syncthreads();
  out[threadIdx.x] = first + last;
}

__global__ void bound(int *out) {
  int n = 32;
  __shared__ int s[n];
  s[threadIdx.x] = 1;
  out[threadIdx.x] = s[threadIdx.x];
}

__global__ void initialized(int *out) {
  __shared__ int count = 0;
  atomicAdd(&count, 1);
  __syncthreads();
  out[threadIdx.x] = count;
}

template <class T> __global__ void twoTypes(T *out) {
  extern __shared__ T buffer[];
  buffer[threadIdx.x] = 1;
  out[threadIdx.x] = buffer[threadIdx.x];
}

__global__ void pointer(float *out) {
  __shared__ float *items;
  items[threadIdx.x] = 1;
  out[threadIdx.x] = items[threadIdx.x];
}

void launch(int *ints, float *floats) {
  scalars<<<1, 32>>>(ints);
  bound<<<1, 32>>>(ints);
  initialized<<<1, 32>>>(ints);
  twoTypes<<<1, 32, 32 * sizeof(float)>>>(floats);
  twoTypes<<<1, 32, 32 * sizeof(int)>>>(ints);
  pointer<<<1, 32, 32 * sizeof(float)>>>(floats);
}
//--- after.cu
__global__ void scalars(int *out) {
  __shared__ int first, last;
  if (threadIdx.x == 0)
    first = last = 1;
  __syncthreads();
  out[threadIdx.x] = first + last;
}

__global__ void bound(int *out) {
  const int n = 32;
  __shared__ int s[n];
  s[threadIdx.x] = 1;
  out[threadIdx.x] = s[threadIdx.x];
}

__global__ void initialized(int *out) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  atomicAdd(&count, 1);
  __syncthreads();
  out[threadIdx.x] = count;
}

template <class T> __global__ void twoTypes(T *out) {
  extern __shared__ __align__(16) unsigned char buffer_bytes[];
  T *buffer = reinterpret_cast<T *>(buffer_bytes);
  buffer[threadIdx.x] = 1;
  out[threadIdx.x] = buffer[threadIdx.x];
}

__global__ void pointer(float *out) {
  extern __shared__ float items[];
  items[threadIdx.x] = 1;
  out[threadIdx.x] = items[threadIdx.x];
}

void launch(int *ints, float *floats) {
  scalars<<<1, 32>>>(ints);
  bound<<<1, 32>>>(ints);
  initialized<<<1, 32>>>(ints);
  twoTypes<<<1, 32, 32 * sizeof(float)>>>(floats);
  twoTypes<<<1, 32, 32 * sizeof(int)>>>(ints);
  pointer<<<1, 32, 32 * sizeof(float)>>>(floats);
}
