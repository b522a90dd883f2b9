// A bulk copy moves a multiple of 16 bytes.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/mbarrier.h"

#ifdef FAULT
constexpr int Count = 50;
#else
constexpr int Count = 52;
#endif

__global__ void load(const int *in, int *out, int count) {
  __shared__ alignas(16) int tile[64];
  __shared__ unsigned long long arrived;
  if (threadIdx.x == 0) {
    initBarrier(&arrived, 1);
    fenceProxy();
    arriveExpecting(&arrived, count * 4);
    // CHECK: :[[@LINE+1]]:{{.*}}a bulk copy of 200 bytes, which is no multiple of 16 [smem-invalid-operation]
    bulkLoad(tile, in, count * 4, &arrived);
  }
  __syncthreads();
  waitOrTrap(&arrived, 0);
  if (threadIdx.x < count)
    out[threadIdx.x] = tile[count - 1 - threadIdx.x];
}

int main() {
  int *out = input();
  load<<<1, 64>>>(input(), out, Count);
  return compare(out, Count, [](int t) { return Count - 1 - t; });
}
