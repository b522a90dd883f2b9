// smem-limit, and which opt-in counts.
// RUN: %check %s --arch=sm_90 -- -I %S/Inputs
// RUN: %silent %s --arch=sm_90 -- -I %S/Inputs -DFITS
#include "kernels.cuh"

#define OPT_IN(kernel, bytes) \
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes)

STAGING_KERNEL(opted)
void optsInToTooLittle(float *out) {
  OPT_IN(opted, 65536);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'opted' is launched with 65540 bytes of dynamic shared memory, over the 65536 dynamic bytes that it opted in to
  opted<<<1, 32, 65536 + 4 * Excess>>>(out);
  // CHECK: :[[@LINE-3]]:{{.*}} note: opted in to 65536 dynamic bytes here
}

STAGING_KERNEL(late)
void optsInTooLate(float *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'late' is launched with 49156 bytes of dynamic shared memory, over the 49152 allowed without an opt-in
  late<<<1, 32, Bytes>>>(out);
  OPT_IN(late, Bytes);
}

STAGING_KERNEL(carved)
void setsAnotherAttribute(float *out) {
  cudaFuncSetAttribute(carved, cudaFuncAttributePreferredSharedMemoryCarveout, 100);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'carved' is launched with 49156 bytes
  carved<<<1, 32, Bytes>>>(out);
}

STAGING_KERNEL(huge)
void passesEveryDevice(float *out) {
  OPT_IN(huge, 232448 + Excess);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'huge' is launched with 232449 bytes of dynamic shared memory, over the 232448 that the roomiest target
  huge<<<1, 32, 232448 + Excess>>>(out);
}

STAGING_KERNEL(forced)
void forcesTheSize(float *out, int floats) {
  if (floats >= Floats)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'forced' is launched with {{.*}} when 'floats' is
    forced<<<1, 32, floats * sizeof(float)>>>(out);
}

STAGING_KERNEL(intended)
STAGING_KERNEL(copied)
void optsInAnotherKernel(float *out, int floats) {
  const size_t bytes = floats * sizeof(float);
  OPT_IN(Excess ? copied : intended, bytes);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'intended' is launched with {{.*}} when 'floats' is
  intended<<<1, 32, bytes>>>(out);
  // CHECK: :[[@LINE-3]]:{{.*}} note: this opt-in is for another kernel
}

__global__ void mixed(float *out) {
  __shared__ float fixed[256];
  fixed[threadIdx.x] = out[2];
  out[threadIdx.x + 4] = fixed[threadIdx.x];
  stage(out);
}
void forgetsStaticBytes(float *out, int floats) {
  const size_t bytes = floats * sizeof(float);
  if (bytes + (Excess ? 0 : 1024) > 48 * 1024)
    OPT_IN(mixed, bytes);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'mixed' is launched with {{.*}} bytes of shared memory (1024 static and
  mixed<<<1, 32, bytes>>>(out);
  // CHECK: note: 'fixed' takes 1024 static bytes
  // CHECK: :[[@LINE-4]]:{{.*}} note: this opt-in is skipped, although static bytes count
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: 'fixed' declares 49156 bytes of static shared memory
__global__ void fixed(float *out) {
  __shared__ float all[Floats];
  all[threadIdx.x] = out[threadIdx.x];
  out[threadIdx.x] = 2 * all[threadIdx.x];
}

// None of the rest is reported.

STAGING_KERNEL(unbounded)
void leavesTheSizeOpen(float *out, int floats) { unbounded<<<1, 32, floats * sizeof(float)>>>(out); }

STAGING_KERNEL(prepared)
void prepare() { OPT_IN(prepared, 65536); }
void runsAfterPreparing(float *out) { prepared<<<1, 32, 65536>>>(out); }

void raiseLimit(void (*kernel)(float *));
STAGING_KERNEL(raised)
void optsInElsewhere(float *out) {
  raiseLimit(raised);
  raised<<<1, 32, 65536>>>(out);
}

STAGING_KERNEL(once)
void optsInOnce(float *out, bool *isDone) {
  if (!*isDone)
    OPT_IN(once, 65536);
  *isDone = true;
  once<<<1, 32, 65536>>>(out);
}

STAGING_KERNEL(everyDevice)
void optsInOnEveryDevice(float *out, int devices) {
  for (int device = 0; device < devices; ++device)
    OPT_IN(everyDevice, 65536);
  everyDevice<<<1, 32, 65536>>>(out);
}

STAGING_KERNEL(rounded)
void roundsUp(float *out, int floats) {
  int power = 1;
  while (power < floats)
    power *= 2;
  rounded<<<1, 32, power * sizeof(float)>>>(out);
}
