// With a main(), its values are the only ones, and state persists in program order.
// RUN: %check %s -- -I %S/Inputs
// RUN: %silent %s -- -I %S/Inputs -DFITS
#include "kernels.cuh"
#include <cstdlib>

STAGING_KERNEL(byDefault)
STAGING_KERNEL(frozen)
STAGING_KERNEL(global)
STAGING_KERNEL(neverWide)

int shared = 4;

void launchFrozen(float *out, int bytes) {
  static const int first = bytes;
  if (bytes == 4)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'frozen' is launched with 49156 bytes
    frozen<<<1, 32, first>>>(out);
}

void launchGlobal(float *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'global' is launched with 49156 bytes
  global<<<1, 32, shared>>>(out);
}

void launchEither(float *out, bool wide) { neverWide<<<1, 32, wide ? 65536 : 4>>>(out); }

int main(int argc, char **argv) {
  float *out;
  if (cudaMalloc(&out, 8) != cudaSuccess)
    return 1;
  launchFrozen(out, Bytes);
  launchFrozen(out, 4);
  shared = Bytes;
  launchGlobal(out);
  launchEither(out, false);
  int bytes = Bytes;
  for (int index = 1; index < argc; ++index)
    bytes = std::atoi(argv[index]);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'byDefault' is launched with 49156 bytes
  byDefault<<<1, 32, bytes>>>(out);
}
