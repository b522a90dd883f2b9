// An mbarrier that wants more arrivals than there are never ends its phase.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/mbarrier.h"

#ifdef FAULT
constexpr int Arrivals = 65;
#else
constexpr int Arrivals = 64;
#endif

__global__ void mirror(const int *in, int *out) {
  __shared__ int tile[64];
  __shared__ unsigned long long stored;
  if (threadIdx.x == 0)
    initBarrier(&stored, Arrivals);
  __syncthreads();
  tile[threadIdx.x] = in[threadIdx.x];
  arrive(&stored);
  // CHECK: :[[@LINE+1]]:{{.*}}waits for phase 0 of 'stored', which has 64 of its 65 arrivals and gets no more [smem-divergent-barrier]
  waitOrTrap(&stored, 0);
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

int main() {
  int *out = input();
  mirror<<<1, 64>>>(input(), out);
  return compare(out, 64, [](int t) { return 63 - t; });
}
