// Host code that does not parse may hold an opt-in or a new size, so what follows is not established.
// RUN: %smem-tidy %s -- -I %S/Inputs -DBROKEN
// RUN: %check %s -- -I %S/Inputs
#include "kernels.cuh"

STAGING_KERNEL(handedOver)
void handsOverTheKernel(float *out) {
#ifdef BROKEN
  RAISE_LIMIT(handedOver, Bytes);
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'handedOver' is launched with 49156 bytes
  handedOver<<<1, 32, Bytes>>>(out);
}

STAGING_KERNEL(replaced)
void replacesTheSize(float *out) {
  int bytes = Bytes;
#ifdef BROKEN
  bytes = missing::sizeOf(out);
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'replaced' is launched with 49156 bytes
  replaced<<<1, 32, bytes>>>(out);
}
