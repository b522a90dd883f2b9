// A consumer that never waits for its stage. Freeing the stage orders it before the copy.
// RUN: %check %s --arch=sm_90a -- -DFAULT
// RUN: %silent %s --arch=sm_90a -- -UFAULT
#include "../mechanisms/Inputs/mbarrier.h"

__global__ void multiply(const unsigned *in, float *out) {
  __shared__ alignas(128) unsigned b[8 * 8];
  __shared__ unsigned long long full, empty;
  if (threadIdx.x == 0) {
    initBarrier(&full, 1);
    initBarrier(&empty, 128);
    fenceProxy();
  }
  __syncthreads();
  if (threadIdx.x == 128) {
    waitFor(&empty, 0);
    arriveExpecting(&full, sizeof b);
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 256, [%2];" ::"r"(sharedAddress(b)), "l"(in), "r"(sharedAddress(&full)) : "memory");
  }
  if (threadIdx.x >= 128)
    return;
#ifndef FAULT
  arrive(&empty);
  waitFor(&full, 0);
#endif
  const unsigned long long matrix = (sharedAddress(b) & 0x3FFFF) >> 4 | 8ULL << 16 | 16ULL << 32;
  float d[4] = {};
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-async-wait]
  asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, {%4, %4, %4, %4}, %5, 1, 1, 1, 0;"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "r"(0), "l"(matrix) : "memory");
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
  asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
#ifdef FAULT
  arrive(&empty);
#endif
  out[threadIdx.x] = d[0];
}

void launch(unsigned *in, float *out) { multiply<<<1, 160>>>(in, out); }
