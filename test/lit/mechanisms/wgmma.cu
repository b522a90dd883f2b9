// A wgmma reads its operands until the wait for its group.
// RUN: %check %s --arch=sm_90a -- -DFAULT
// RUN: %silent %s --arch=sm_90a
#include "Inputs/mbarrier.h"

/// No swizzle: blocks of 8 rows by 16 bytes, 128 bytes apart along K and 256 along the rows.
__device__ unsigned long long describe(const void *matrix) {
  return (sharedAddress(matrix) & 0x3FFFF) >> 4 | 128ULL >> 4 << 16 | 256ULL >> 4 << 32;
}

__global__ void multiply(int *out) {
  __shared__ alignas(128) unsigned a[64 * 8], b[8 * 8];
  constexpr unsigned twoHalfOnes = 0x3C003C00;
  float d[4] = {};
  for (int step = 0; step < 3; ++step) {
    for (int i = threadIdx.x; i < 64 * 8; i += 128)
      // CHECK: :[[@LINE+1]]:{{.*}} with no wait for the wgmma {{.*}}[smem-async-wait]
      a[i] = step == 1 ? 0 : twoHalfOnes;
    if (threadIdx.x < 64 && step == 0)
      b[threadIdx.x] = twoHalfOnes;
    fenceProxy();
    __syncthreads();
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %5, 1, 1, 1, 0, 0;"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "l"(describe(a)), "l"(describe(b)) : "memory");
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
#ifndef FAULT
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
#endif
    __syncthreads();
  }
  asm volatile("wgmma.wait_group.sync.aligned 0;" : "+f"(d[0])::"memory");
  out[threadIdx.x] = static_cast<int>(d[0]);
}

int main() {
  int *out = input();
  multiply<<<1, 128>>>(out);
  return compare(out, 128, [](int) { return 32; });
}
