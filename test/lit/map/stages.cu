// RUN: %smem-tidy map %s --arch=sm_90 | FileCheck %s
// RUN: %smem-tidy map %s --arch=sm_90 --html %t.html && FileCheck %s --check-prefix=PAGE < %t.html
#include "../mechanisms/Inputs/mbarrier.h"

__global__ void ring(const int *in, int *out) {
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
      // CHECK-DAG: line [[@LINE+1]] to line [[@LINE+3]] W . .
      waitFor(&empty[stage], parity ^ 1);
      bulkLoad(stages[stage], in + round * 32, 128, &full[stage]);
      arriveExpecting(&full[stage], 128);
    } else if (threadIdx.x < 32) {
      // CHECK-DAG: line [[@LINE+1]] to line [[@LINE+3]] R . .
      waitFor(&full[stage], parity);
      out[round * 32 + threadIdx.x] = stages[stage][threadIdx.x];
      arrive(&empty[stage]);
    }
  }
}
void launch(int *in, int *out) { ring<<<1, 64>>>(in, out); }

// CHECK: stage: 'full[0]' waits for bytes 0 to 128
// CHECK-NEXT: stage: 'full[1]' waits for bytes 128 to 256
// PAGE: <h3>Stages</h3>
// PAGE: full[1]{{.*}} waits for bytes 128 to 256
