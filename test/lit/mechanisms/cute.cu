// A CuTe kernel: tiles arrive by cp.async in a swizzled layout, and a tiled MMA reads them.
// REQUIRES: cutlass
// RUN: %check %s --arch=sm_80 -- -isystem %cutlass -DFAULT
// RUN: %silent %s --arch=sm_80 -- -isystem %cutlass
#include "Inputs/harness.h"
#include <cute/tensor.hpp>

using namespace cute;

constexpr int Side = 32, Steps = 2;

// C = A * transpose(A), for A of 32 rows and 64 columns.
__global__ void gram(const int *in, int *out) {
  using Tile = decltype(composition(Swizzle<2, 2, 3>{}, Layout<Shape<_32, _32>, Stride<_32, _1>>{}));
  __shared__ alignas(16) int storage[cosize_v<Tile>];
  Tensor tile = make_tensor(make_smem_ptr(storage), Tile{});
  Tensor a = make_tensor(make_gmem_ptr(in), Layout<Shape<_32, _32, Int<Steps>>, Stride<_64, _1, _32>>{});
  Tensor c = make_tensor(make_gmem_ptr(out), Layout<Shape<_32, _32>, Stride<_32, _1>>{});

  const auto loader = make_tiled_copy(Copy_Atom<SM80_CP_ASYNC_CACHEALWAYS<uint128_t>, int>{},
                                      Layout<Shape<_16, _8>, Stride<_8, _1>>{}, Layout<Shape<_1, _4>>{});
  const auto loads = loader.get_slice(threadIdx.x);
  const auto mma = make_tiled_mma(UniversalFMA<int>{}, Layout<Shape<_16, _8, _1>>{});
  const auto own = mma.get_slice(threadIdx.x);
  Tensor sums = own.make_fragment_C(own.partition_C(c));
  clear(sums);

  for (int step = 0; step < Steps; ++step) {
    copy(loader, loads.partition_S(a(_, _, step)), loads.partition_D(tile));
    cp_async_fence();
#ifndef FAULT
    cp_async_wait<0>();
#endif
    __syncthreads();
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-async-wait]
    gemm(mma, own.partition_A(tile), own.partition_B(tile), sums);
    __syncthreads();
  }
  copy(sums, own.partition_C(c));
}

int main() {
  int *out = input();
  gram<<<1, 128>>>(input(), out);
  return compare(out, Side * Side, [](int i) {
    int sum = 0;
    for (int k = 0; k < Side * Steps; ++k)
      sum += (i / Side * Side * Steps + k) * (i % Side * Side * Steps + k);
    return sum;
  });
}
