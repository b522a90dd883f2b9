// nvcc needs no `template` before a member template of a dependent object.
// RUN: %check %s -- -DFAULT
// RUN: %silent %s -- -UCOMPUTED
// RUN: %check %s -- -DFAULT -DCOMPUTED
// RUN: %silent %s -- -DCOMPUTED

template <class T> struct Tile {
  T *cells;
  template <int Flip> __device__ T mirrored(int index) const { return cells[index ^ Flip]; }
  template <class To> __device__ To as(int index) const { return cells[index]; }
};

template <class T> __global__ void swap(T *data) {
  __shared__ T cells[64];
  cells[threadIdx.x] = data[threadIdx.x];
#ifndef FAULT
  __syncthreads();
#endif
  // CHECK: :9:{{.*}}[smem-missing-sync]
#ifdef COMPUTED
  T other = Tile<T>{cells}.mirrored<16 + 16>(threadIdx.x);
#else
  T other = Tile<T>{cells}.mirrored<32>(threadIdx.x);
#endif
  // These are comparisons.
  other += max(threadIdx.x<8, threadIdx.y>(1)) + (threadIdx.x<blockDim.x>>(1));
  data[threadIdx.x] = other + Tile<T>{cells}.as<int>(threadIdx.x);
}

void launch(float *data) { swap<<<1, 64>>>(data); }
