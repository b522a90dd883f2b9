// Blackwell's tensor memory, as kernels spell it in inline PTX.
#pragma once

#include "either.h"

__device__ inline void allocate(unsigned *address, int columns) {
  asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], %1;" ::"r"(sharedAddress(address)), "r"(columns) : "memory");
  asm volatile("tcgen05.relinquish_alloc_permit.cta_group::1.sync.aligned;");
}

__device__ inline void release(unsigned address, int columns) {
  asm volatile("tcgen05.dealloc.cta_group::1.sync.aligned.b32 %0, %1;" ::"r"(address), "r"(columns) : "memory");
}

/// 128 by 32 by 16 halves, from tiles with no swizzle.
__device__ inline void multiply(unsigned sums, const void *left, const void *right) {
  const auto describe = [](const void *tile) { return (sharedAddress(tile) & 0x3FFFF) >> 4 | 8ull << 16 | 16ull << 32 | 1ull << 46; };
  asm volatile("tcgen05.mma.cta_group::1.kind::f16 [%0], %1, %2, %3, 0;" ::"r"(sums), "l"(describe(left)), "l"(describe(right)), "r"(4 << 17 | 8 << 24) : "memory");
}

__device__ inline void commit(unsigned long long *barrier) {
  asm volatile("tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [%0];" ::"r"(sharedAddress(barrier)) : "memory");
}

__device__ inline int loadColumn(unsigned address) {
  int value;
  asm volatile("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1];" : "=r"(value) : "r"(address) : "memory");
  asm volatile("tcgen05.wait::ld.sync.aligned;" ::: "memory");
  return value;
}
