// A bulk copy sees plain stores only after a proxy fence.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90
#include "Inputs/mbarrier.h"

__global__ void spill(const int *in, int *out) {
  __shared__ alignas(16) int line[128];
  line[threadIdx.x] = in[threadIdx.x] + 1;
#ifndef FAULT
  fenceProxy();
#endif
  __syncthreads();
  if (threadIdx.x == 0) {
    // CHECK: :[[@LINE+1]]:{{.*}} with no fence.proxy.async after {{.*}}[smem-async-wait]
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 512;" ::"l"(out), "r"(sharedAddress(line)) : "memory");
    asm volatile("cp.async.bulk.commit_group;" ::: "memory");
    asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
  }
}

int main() {
  int *out = input();
  spill<<<1, 128>>>(input(), out);
  return compare(out, 128, [](int i) { return i + 1; });
}
