// The size of a bulk copy is not held to a multiple of 16.
// XFAIL: *
// RUN: %statuses %s --arch=sm_90 | FileCheck %s
#include "../mechanisms/Inputs/mbarrier.h"

__global__ void load(const int *in, int *out) {
  __shared__ alignas(16) int tile[8];
  __shared__ unsigned long long arrived;
  initBarrier(&arrived, 1);
  fenceProxy();
  arriveExpecting(&arrived, 24);
  // CHECK: finding bulk-copy-size.cu:[[@LINE+1]]
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 24, [%2];" ::"r"(sharedAddress(tile)), "l"(in), "r"(sharedAddress(&arrived)) : "memory");
  waitFor(&arrived, 0);
  *out = tile[0];
}
void launch(int *in, int *out) { load<<<1, 1>>>(in, out); }
