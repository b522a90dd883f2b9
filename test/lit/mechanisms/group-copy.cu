// cg::memcpy_async needs cg::wait; a barrier does not complete a copy.
// RUN: %check %s --arch=sm_80 -- -DFAULT
// RUN: %silent %s --arch=sm_80
#include "Inputs/harness.h"
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>

namespace cg = cooperative_groups;

__global__ void mirror(const int *in, int *out) {
  __shared__ alignas(16) int line[128];
  cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, line, in, sizeof line);
#ifdef FAULT
  block.sync();
#else
  cg::wait(block);
#endif
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-async-wait]
  out[threadIdx.x] = line[127 - threadIdx.x];
}

int main() {
  int *out = input();
  mirror<<<1, 128>>>(input(), out);
  return compare(out, 128, [](int t) { return 127 - t; });
}
