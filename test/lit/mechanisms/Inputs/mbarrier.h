// The mbarrier operations, as kernels spell them in inline PTX.
#pragma once

#include "harness.h"

__device__ inline void initBarrier(unsigned long long *barrier, int count) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(sharedAddress(barrier)), "r"(count) : "memory");
}

__device__ inline void arrive(unsigned long long *barrier) {
  asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(sharedAddress(barrier)) : "memory");
}

__device__ inline void arriveExpecting(unsigned long long *barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(sharedAddress(barrier)), "r"(bytes) : "memory");
}

__device__ inline void waitFor(unsigned long long *barrier, int parity) {
  asm volatile("{\n"
               ".reg .pred done;\n"
               "AGAIN:\n"
               "mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
               "@!done bra AGAIN;\n"
               "}" ::"r"(sharedAddress(barrier)), "r"(parity) : "memory");
}

__device__ inline bool hasEnded(unsigned long long *barrier, int parity) {
  int ended;
  asm volatile("{ .reg .pred done; mbarrier.test_wait.parity.shared::cta.b64 done, [%1], %2; selp.b32 %0, 1, 0, done; }" : "=r"(ended) : "r"(sharedAddress(barrier)), "r"(parity) : "memory");
  return ended;
}

/// For a phase that may never end, so that the faulty program does not hang a GPU.
__device__ inline void waitOrTrap(unsigned long long *barrier, int parity) {
  for (int tries = 0; !hasEnded(barrier, parity); ++tries)
    if (tries == 100000)
      __trap();
}

__device__ inline void bulkLoad(void *to, const void *from, int bytes, unsigned long long *barrier) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(sharedAddress(to)), "l"(from), "r"(bytes), "r"(sharedAddress(barrier)) : "memory");
}

__device__ inline void syncCluster() { asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory"); }

/// The same place in the other block of a pair.
__device__ inline unsigned inPeer(const void *pointer) {
  unsigned address;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(sharedAddress(pointer)), "r"(blockIdx.x ^ 1));
  return address;
}

__device__ inline void fenceProxy() { asm volatile("fence.proxy.async;" ::: "memory"); }
