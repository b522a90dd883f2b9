// The source of a bulk copy is free only after the wait for its group.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90
#include "Inputs/mbarrier.h"

__global__ void spill(const int *in, int *out) {
  __shared__ alignas(16) int line[128];
  for (int step = 0; step < 4; ++step) {
    // CHECK: :[[@LINE+1]]:{{.*}} with no wait for the bulk copy {{.*}}[smem-async-wait]
    line[threadIdx.x] = in[step * 128 + threadIdx.x] + 1;
    fenceProxy();
    __syncthreads();
    if (threadIdx.x == 0) {
      asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 512;" ::"l"(out + step * 128), "r"(sharedAddress(line)) : "memory");
      asm volatile("cp.async.bulk.commit_group;" ::: "memory");
#ifndef FAULT
      asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
#endif
    }
    __syncthreads();
  }
  asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
}

int main() {
  int *out = input();
  spill<<<1, 128>>>(input(), out);
  return compare(out, 512, [](int i) { return i + 1; });
}
