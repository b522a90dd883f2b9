// An assertion is a precondition even under NDEBUG, unless it then fails to compile.
// RUN: %status 0 %smem-tidy %s -- -DNDEBUG '-DREQUIRE=assert(blockDim.x <= 64)'
// RUN: %check %s -- -DNDEBUG -DREQUIRE=
// RUN: %check %s -- -DNDEBUG '-DREQUIRE=assert(onlyInDebugBuilds)'

#include <cassert>

__global__ void copy(int *out) {
  REQUIRE;
  __shared__ int s[64];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [smem-out-of-bounds]
  s[threadIdx.x] = 1;
  out[threadIdx.x] = s[threadIdx.x];
}

void launch(int *out, bool wide) { copy<<<1, wide ? 128 : 64>>>(out); }
