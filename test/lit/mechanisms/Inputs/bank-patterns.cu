// One warp, one access, one pattern. test/gpu/banks.sh reads each kernel's passes off the GPU's
// counters, and banks.test holds smem-bank-conflict to what was measured.

#define LOAD(name, Type, index) \
  __global__ void name(Type *data) { \
    __shared__ Type cells[2048]; \
    const int lane = threadIdx.x; \
    for (int i = lane; i < 2048; i += 32) \
      cells[i] = data[i]; \
    __syncthreads(); \
    data[lane] = cells[index]; \
  }

#define STORE(name, Type, index) \
  __global__ void name(Type *data) { \
    __shared__ Type cells[2048]; \
    const int lane = threadIdx.x; \
    cells[index] = data[lane]; \
    __syncthreads(); \
    data[lane] = cells[blockIdx.x]; \
  }

#include "bank-patterns.def"

int main() {
  void *data = nullptr;
  cudaMalloc(&data, 2048 * sizeof(float4));
#define LOAD(name, Type, index) name<<<1, 32>>>(static_cast<Type *>(data));
#define STORE LOAD
#include "bank-patterns.def"
  return cudaDeviceSynchronize() != cudaSuccess;
}
