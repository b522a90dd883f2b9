// RUN: split-file %s %t
// RUN: %check %t/bad.cu
// RUN: %silent %t/good.cu

//--- bad.cu
// CHECK: :[[@LINE+1]]:19: warning: 'table' is a pointer that lives in shared memory, not a shared array, and nothing makes it point anywhere [smem-unbacked-pointer]
__shared__ float *table;

__global__ void atFileScope(float *out) {
  // CHECK: :[[@LINE+1]]:3: note: used here
  table[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = table[0];
}

template <class T> __global__ void declaredExtern(T *out) {
  // CHECK: :[[@LINE+1]]:24: warning: 'items' is a pointer {{.*}} [smem-unbacked-pointer]
  extern __shared__ T *items;
  *(items + threadIdx.x) = 1;
  out[threadIdx.x] = items[threadIdx.x];
}

void launch(float *out) {
  atFileScope<<<1, 32, 128>>>(out);
  declaredExtern<<<1, 32, 128>>>(out);
}

//--- good.cu
__shared__ float *row;

__device__ void point(float *&pointer, float *target) { pointer = target; }
__device__ void chooseRow(float *data) { row = data + 32; }

__global__ void assigned(float *data) {
  __shared__ float *direct, *byReference, *unused;
  if (threadIdx.x == 0) {
    direct = data;
    point(byReference, data + 64);
    chooseRow(data);
  }
  __syncthreads();
  direct[threadIdx.x] = byReference[threadIdx.x] + row[threadIdx.x];
}

void launch(float *data) { assigned<<<1, 32>>>(data); }
