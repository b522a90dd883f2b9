// What libraries write and nvcc accepts.
// RUN: %check %s --arch=sm_90 -- -DSYNC=
// RUN: %silent %s --arch=sm_90 -- '-DSYNC=__syncthreads()'

// As an old copy of CUB has it.
namespace cub {
struct Sum {
  __device__ int operator()(int left, int right) const { return left + right; }
};
} // namespace cub

template <class T> struct Convert {
  template <int Factor> static __device__ T scale(T value) { return value * Factor; }
};

template <class T, int Factor> __global__ void total(T *data) {
  __shared__ T sum;
  if (threadIdx.x == 0)
    sum = 0;
  __syncthreads();
  __nv_atomic_add(&sum, Convert<T>::scale<Factor>(data[threadIdx.x]), __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK);
  SYNC;
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
  data[threadIdx.x] = cub::Sum()(T(sum), 1);
}
void launch(int *data) { total<int, 2><<<1, 64>>>(data); }
