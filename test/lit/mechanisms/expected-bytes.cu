// A phase expects the bytes of all its copies.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/mbarrier.h"

#ifdef FAULT
constexpr int Expected = 256;
#else
constexpr int Expected = 512;
#endif

__global__ void add(const int *in, int *out) {
  __shared__ alignas(16) int left[64], right[64];
  __shared__ unsigned long long arrived;
  if (threadIdx.x == 0) {
    initBarrier(&arrived, 1);
    fenceProxy();
    // CHECK: :[[@LINE+1]]:{{.*}}phase 0 of 'arrived' expects 256 bytes, but its copies bring more [smem-invalid-operation]
    arriveExpecting(&arrived, Expected);
    bulkLoad(left, in, sizeof left, &arrived);
    bulkLoad(right, in + 64, sizeof right, &arrived);
  }
  __syncthreads();
  waitOrTrap(&arrived, 0);
  out[threadIdx.x] = left[threadIdx.x] + right[threadIdx.x];
}

int main() {
  int *out = input();
  add<<<1, 64>>>(input(), out);
  return compare(out, 64, [](int t) { return 2 * t + 64; });
}
