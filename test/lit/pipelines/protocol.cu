// The ways to break the protocol of an mbarrier that could hang a GPU, or have no defined result.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/either.h"

__global__ void wrongParity(int *out) {
  __shared__ int slot[32];
  __shared__ unsigned long long full, empty;
  if (threadIdx.x == 0) {
    initBarrier(&full, 32);
    initBarrier(&empty, 32);
  }
  __syncthreads();
  for (int round = 0; round < 4; ++round) {
    if (threadIdx.x < 32) {
      // CHECK-DAG: :[[@LINE+1]]:{{.*}}thread 0 waits for phase 0 of 'empty', which has 0 of its 32 arrivals and gets no more
      waitFor(&empty, EITHER(round % 2 ^ 1, round % 2));
      slot[threadIdx.x] = round;
      arrive(&full);
    } else {
      // CHECK-DAG: :[[@LINE+1]]:{{.*}}note: meanwhile thread 32 waits for phase 0 of 'full'
      waitFor(&full, round % 2);
      out[round * 64 + threadIdx.x] = slot[threadIdx.x - 32];
      arrive(&empty);
    }
  }
}

__global__ void tooFewCopies(const int *in, int *out) {
  __shared__ alignas(16) int tile[64];
  __shared__ unsigned long long arrived;
  if (threadIdx.x == 0) {
    initBarrier(&arrived, 1);
    // CHECK-DAG: :[[@LINE+1]]:{{.*}}phase 0 of 'arrived' expects 512 bytes, but its copies bring 256 [smem-invalid-operation]
    arriveExpecting(&arrived, EITHER(256, 512));
    bulkLoad(tile, in, 256, &arrived);
  }
  __syncthreads();
  waitFor(&arrived, 0);
  out[threadIdx.x] = tile[threadIdx.x];
}

__global__ void afterInvalidation() {
  __shared__ unsigned long long done;
  initBarrier(&done, 1);
  arrive(&done);
  EITHER(waitFor(&done, 0), );
  asm volatile("mbarrier.inval.shared::cta.b64 [%0];" ::"r"(sharedAddress(&done)) : "memory");
#ifdef FAULT
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}uses 'done' after mbarrier.inval [smem-invalid-operation]
  arrive(&done);
#endif
}

__global__ void neverInitialised() {
  __shared__ unsigned long long done;
  EITHER(initBarrier(&done, 1), );
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}'done' as an mbarrier, but nothing has initialised it [smem-invalid-operation]
  arrive(&done);
}

// The producer runs on, and that is no fault of its byte count.
__global__ void consumerDoesNotWait(const int *in, int *out) {
  __shared__ alignas(16) int stages[2][32];
  __shared__ unsigned long long full[2], empty[2];
  if (threadIdx.x < 2) {
    initBarrier(&full[threadIdx.x], 1);
    initBarrier(&empty[threadIdx.x], 32);
  }
  __syncthreads();
  for (int round = 0; round < 6; ++round) {
    const int stage = round % 2, parity = round / 2 % 2;
    if (threadIdx.x == 32) {
      waitFor(&empty[stage], parity ^ 1);
      // CHECK-DAG: :[[@LINE+1]]:{{.*}}note: written asynchronously here, for phase 0 of 'full[0]'
      bulkLoad(stages[stage], in + round * 32, 128, &full[stage]);
      arriveExpecting(&full[stage], 128);
    } else if (threadIdx.x < 32) {
      EITHER(waitFor(&full[stage], parity), );
      // CHECK-DAG: :[[@LINE+1]]:{{.*}}reads 'stages[0][0]' with no wait{{.*}}[smem-async-wait]
      out[round * 32 + threadIdx.x] = stages[stage][threadIdx.x];
      arrive(&empty[stage]);
    }
  }
}

void launch(int *in, int *out) {
  wrongParity<<<1, 64>>>(out);
  tooFewCopies<<<1, 64>>>(in, out);
  afterInvalidation<<<1, 1>>>();
  neverInitialised<<<1, 1>>>();
  consumerDoesNotWait<<<1, 64>>>(in, out);
}
