// A guard keeps a size from the launch. With -DUNGUARDED none of them holds it back.
// RUN: %check %s -- -I %S/Inputs -DUNGUARDED
// RUN: %silent %s -- -I %S/Inputs
// RUN: %silent %s -- -I %S/Inputs -DNDEBUG
#include "kernels.cuh"
#include <cassert>
#include <cstdlib>

#ifdef UNGUARDED
constexpr int Most = Bytes;
#else
constexpr int Most = 4096;
#endif

static int choose(bool wide) { return wide ? Bytes : 64; }

#define REQUIRE(test) do { if (!(test)) std::abort(); } while (0)
[[noreturn]] void fail();
void report(const char *message);

static bool fits(int bytes) {
  if (bytes > Most)
    return false;
  return true;
}

static void insist(int bytes) {
  if (!fits(bytes))
    throw bytes;
}

STAGING_KERNEL(branch)
void byBranch(float *out, bool wide) {
  if (fits(choose(wide)))
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'branch' is launched with 49156 bytes
    branch<<<1, 32, choose(wide)>>>(out);
}

STAGING_KERNEL(returned)
void byReturn(float *out, bool wide) {
  if (!out || choose(wide) > Most)
    return;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'returned' is launched with 49156 bytes
  returned<<<1, 32, choose(wide)>>>(out);
}

STAGING_KERNEL(thrown)
void byThrow(float *out, bool wide) {
  insist(choose(wide));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'thrown' is launched with 49156 bytes
  thrown<<<1, 32, choose(wide)>>>(out);
}

STAGING_KERNEL(asserted)
void byAssert(float *out, bool wide) {
  assert(choose(wide) <= Most && "too large");
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'asserted' is launched with 49156 bytes
  asserted<<<1, 32, choose(wide)>>>(out);
}

STAGING_KERNEL(required)
void byMacro(float *out, bool wide) {
  REQUIRE(choose(wide) <= Most);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'required' is launched with 49156 bytes
  required<<<1, 32, choose(wide)>>>(out);
}

STAGING_KERNEL(failed)
void byNoReturn(float *out, bool wide) {
  choose(wide) <= Most ? (void)0 : fail();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'failed' is launched with 49156 bytes
  failed<<<1, 32, choose(wide)>>>(out);
}

STAGING_KERNEL(reported)
void byReport(float *out, bool wide) {
  if (choose(wide) > Most)
    report("too large");
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'reported' is launched with 49156 bytes
  reported<<<1, 32, choose(wide)>>>(out);
}

struct Tensor {
  long size(int dimension) const;
  long extents[2];
};

STAGING_KERNEL(sameCall)
void bySameCall(float *out, const Tensor &input) {
  REQUIRE(input.size(1) == 64 || input.size(1) == Most);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'sameCall' is launched with 49156 bytes
  sameCall<<<1, 32, input.size(1)>>>(out);
}

STAGING_KERNEL(sameField)
void bySameField(float *out, const Tensor *input) {
  REQUIRE(input->extents[1] == Most);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'sameField' is launched with 49156 bytes
  sameField<<<1, 32, input->extents[1]>>>(out);
}
