// A launch is read although a missing header breaks its arguments or the function around it.
// RUN: %statuses %s -- -DTHREADS=64 | FileCheck %s --implicit-check-not=finding
// RUN: %statuses %s -- -DTHREADS=32 | not grep finding
// RUN: %smem-tidy %s --format=json -- -DTHREADS=32 | grep -c '"block": "given"' | grep 6
#include <absent/library.h>

#define KERNEL(name)                                                                               \
  __global__ void name(float *data, int count) {                                                   \
    __shared__ float tile[32];                                                                     \
    tile[threadIdx.x] = data[count];                                                               \
    __syncthreads();                                                                               \
    data[threadIdx.x] = tile[0];                                                                   \
  }

// CHECK-COUNT-4: finding {{.*}} smem-out-of-bounds
KERNEL(withArgument)
KERNEL(withStream)
KERNEL(withSignature)
KERNEL(withGrid)
// Its argument counts as a guess, since the device pass does not instantiate it.
template <class T> KERNEL(withTemplate)

__global__ void withBytes(float *data) {
  extern __shared__ float tile[];
  data[threadIdx.x] = tile[threadIdx.x] = 1;
}

void first(absent::Tensor &tensor) {
  float *data = tensor.data<float>();
  withArgument<<<1, THREADS>>>(data, 3);
}
void second(float *data) {
  absent::Stream stream = absent::currentStream();
  withStream<<<1, THREADS, 0, stream>>>(data, 3);
}
void third(absent::Array<float> &array, float *data) { withSignature<<<1, THREADS>>>(data, 3); }
void fourth(float *data, int count) {
  const dim3 grid(absent::divideUp(count, THREADS));
  withGrid<<<grid, THREADS>>>(data, 3);
}
void fifth(absent::Tensor tensor) { withTemplate<float><<<1, THREADS>>>(tensor.data<float>(), 3); }
void sixth(absent::Tensor tensor) {
  withBytes<<<1, 64, absent::bytesFor(tensor)>>>(tensor.data<float>());
}
