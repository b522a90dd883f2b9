// Tensor memory and cluster launch control. No GPU has run these: they rest on the ISA.
// RUN: %silent %s --arch=sm_100a
// RUN: %check %s --check-prefix=EARLY --arch=sm_100a -- -DREADS_EARLY
// RUN: %check %s --check-prefix=REFILL --arch=sm_100a -- -DREFILLS_EARLY
// RUN: %check %s --check-prefix=FREED --arch=sm_100a -- -DFREES_EARLY
// RUN: %check %s --check-prefix=HELD --arch=sm_100a -- -DNEVER_FREES
// RUN: %check %s --check-prefix=BEYOND --arch=sm_100a -- -DCOLUMN=32
// RUN: %check %s --check-prefix=ANSWER --arch=sm_100a -- -DNO_WAIT_FOR_ANSWER
#include "Inputs/tcgen05.h"

#ifndef COLUMN
#define COLUMN 31
#endif

__global__ void product(const int4 *in, int *out) {
  __shared__ alignas(128) int4 left[256], right[64];
  __shared__ unsigned long long done;
  __shared__ unsigned sums;
  const int t = threadIdx.x;
  left[t] = left[t + 128] = in[t];
  if (t < 64)
    right[t] = in[t];
  if (t == 0)
    initBarrier(&done, 1);
  if (t < 32)
    // HELD: :[[@LINE+1]]:{{.*}}32 columns of tensor memory that are still held when the block exits [smem-invalid-operation]
    allocate(&sums, 32);
  fenceProxy();
  __syncthreads();
  if (t == 0) {
    multiply(sums, left, right);
    commit(&done);
  }
#ifdef REFILLS_EARLY
  __syncthreads();
  // REFILL: :[[@LINE+1]]:{{.*}}with no wait for the tcgen05 instruction that reads it [smem-async-wait]
  left[t] = in[t + 128];
#endif
#ifndef READS_EARLY
  waitFor(&done, 0);
#endif
  // EARLY: :[[@LINE+2]]:{{.*}}reads column 31 of tensor memory with no wait for the tcgen05.mma of thread 0
  // BEYOND: :[[@LINE+1]]:{{.*}}uses column 32 of tensor memory, which is not allocated [smem-invalid-operation]
  out[t] = loadColumn(sums + (t / 32 * 32 << 16) + COLUMN);
  waitFor(&done, 0);
#ifndef FREES_EARLY
  __syncthreads();
#endif
#ifndef NEVER_FREES
  if (t < 32)
    // FREED: :[[@LINE+1]]:{{.*}}frees column 31 of tensor memory with no sync after the tcgen05.ld{{.*}}[smem-missing-sync]
    release(sums, 32);
#endif
}

__global__ void steal(int *out) {
  __shared__ alignas(16) int4 answer;
  __shared__ unsigned long long answered;
  initBarrier(&answered, 1);
  arriveExpecting(&answered, sizeof answer);
  asm volatile("clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes.b128 [%0], [%1];" ::"r"(sharedAddress(&answer)), "r"(sharedAddress(&answered)) : "memory");
#ifndef NO_WAIT_FOR_ANSWER
  waitFor(&answered, 0);
#endif
  // ANSWER: :[[@LINE+1]]:{{.*}}reads 'answer'{{.*}}[smem-async-wait]
  *out = answer.x;
}

void launch(int4 *in, int *out) {
  product<<<1, 128>>>(in, out);
  steal<<<8, 1>>>(out);
}
