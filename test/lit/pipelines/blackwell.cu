// Tensor memory and cluster launch control. No GPU has run these: they rest on the ISA.
// RUN: %silent %s --arch=sm_100a -- -DMODE=0
// RUN: %check %s --check-prefix=EARLY --arch=sm_100a -- -DMODE=READS_EARLY
// RUN: %check %s --check-prefix=REFILL --arch=sm_100a -- -DMODE=REFILLS_EARLY
// RUN: %check %s --check-prefix=FREED --arch=sm_100a -- -DMODE=FREES_EARLY
// RUN: %check %s --check-prefix=HELD --arch=sm_100a -- -DMODE=NEVER_FREES
// RUN: %check %s --check-prefix=BEYOND --arch=sm_100a -- -DMODE=0 -DCOLUMN=32
// RUN: %check %s --check-prefix=ANSWER --arch=sm_100a -- -DMODE=NO_WAIT_FOR_ANSWER
#include "Inputs/tcgen05.h"

#define READS_EARLY 1
#define REFILLS_EARLY 2
#define FREES_EARLY 3
#define NEVER_FREES 4
#define NO_WAIT_FOR_ANSWER 5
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
#if MODE == REFILLS_EARLY
  __syncthreads();
  // REFILL: :[[@LINE+1]]:{{.*}}with no wait for the tcgen05 instruction that reads it [smem-async-wait]
  left[t] = in[t + 128];
#endif
#if MODE != READS_EARLY
  waitFor(&done, 0);
#endif
  // FREED: :[[@LINE+3]]:{{.*}}thread 32 uses column 31 of tensor memory, which is not allocated
  // EARLY: :[[@LINE+2]]:{{.*}}reads column 31 of tensor memory with no wait for the tcgen05.mma of thread 0
  // BEYOND: :[[@LINE+1]]:{{.*}}uses column 32 of tensor memory, which is not allocated [smem-invalid-operation]
  out[t] = loadColumn(sums + (t / 32 * 32 << 16) + COLUMN);
  waitFor(&done, 0);
#if MODE != FREES_EARLY
  __syncthreads();
#endif
#if MODE != NEVER_FREES
  if (t < 32)
    release(sums, 32);
#endif
}

__global__ void steal(int *out) {
  __shared__ alignas(16) int4 answer;
  __shared__ unsigned long long answered;
  initBarrier(&answered, 1);
  arriveExpecting(&answered, sizeof answer);
  asm volatile("clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes.b128 [%0], [%1];" ::"r"(sharedAddress(&answer)), "r"(sharedAddress(&answered)) : "memory");
#if MODE != NO_WAIT_FOR_ANSWER
  waitFor(&answered, 0);
#endif
  // ANSWER: :[[@LINE+1]]:{{.*}}reads 'answer'{{.*}}[smem-async-wait]
  *out = answer.x;
}

void launch(int4 *in, int *out) {
  product<<<1, 128>>>(in, out);
  steal<<<8, 1>>>(out);
}
