// A bulk copy over plain stores needs a proxy fence, and one for global memory will not do.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/mbarrier.h"

__global__ void pad(const int *in, int *out) {
  __shared__ alignas(16) int tile[64];
  __shared__ unsigned long long arrived;
  if (threadIdx.x == 0)
    initBarrier(&arrived, 1);
  tile[threadIdx.x] = -1;
#ifdef FAULT
  asm volatile("fence.proxy.async.global;" ::: "memory");
#else
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
  __syncthreads();
  if (threadIdx.x == 0) {
    arriveExpecting(&arrived, 128);
    // CHECK: :[[@LINE+1]]:{{.*}}a bulk copy overwrites 'tile[0]' with no fence.proxy.async{{.*}}[smem-async-wait]
    bulkLoad(tile, in, 128, &arrived);
  }
  waitOrTrap(&arrived, 0);
  out[threadIdx.x] = tile[threadIdx.x];
}

int main() {
  int *out = input();
  pad<<<1, 64>>>(input(), out);
  return compare(out, 64, [](int t) { return t < 32 ? t : -1; });
}
