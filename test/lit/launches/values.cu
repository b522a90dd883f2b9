// The ways in which a size reaches its launch.
// RUN: %check %s -- -I %S/Inputs
// RUN: %silent %s -- -I %S/Inputs -DFITS
#include "kernels.cuh"
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <tuple>
#include <vector>

STAGING_KERNEL(reference)
void byReference(float *out) {
  size_t bytes = 0;
  size_t &same = bytes;
  size_t *pointer = &same;
  same = Floats;
  *pointer *= sizeof(float);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'reference' is launched with 49156 bytes
  reference<<<1, 32, bytes>>>(out);
}

struct Shape {
  int rows = 1;
  int columns[2];
};
struct Plan : Shape {
  explicit Plan(int floats) : Shape{1, {4, floats}} {}
  size_t bytes() const { return rows * columns[0] * columns[1]; }
};
STAGING_KERNEL(member)
void byMember(float *out) {
  const Plan plan(Floats);
  const Plan copy = plan;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'member' is launched with 49156 bytes
  member<<<1, 32, copy.bytes()>>>(out);
}

static int sizeFor(int kind) {
  switch (kind) {
  case 0:
    return 4;
  case 1:
  case 2:
    break;
  default:
    return 8;
  }
  return Bytes;
}
STAGING_KERNEL(helper)
void byHelper(float *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'helper' is launched with 49156 bytes
  helper<<<1, 32, sizeFor(1)>>>(out);
}

STAGING_KERNEL(captured)
STAGING_KERNEL(erased)
void byLambda(float *out) {
  int floats = 1;
  const auto launch = [&, width = 4](auto threads) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'captured' is launched with 49156 bytes
    captured<<<1, threads, floats * width>>>(out);
  };
  floats = Floats;
  launch(32);
  const std::function<void(int)> later = [=](int width) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'erased' is launched with 49156 bytes
    erased<<<1, 32, floats * width>>>(out);
  };
  floats = 1;
  later(4);
}

template <typename Kernel, typename... Args>
static void enqueue(Kernel kernel, const dim3 &block, size_t bytes, Args &&...args) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'wrapped' is launched with 49156 bytes
  kernel<<<1, block, bytes>>>(std::forward<Args>(args)...);
}
STAGING_KERNEL(wrapped)
void byWrapper(float *out) { enqueue(wrapped, {32, 2}, Bytes, out); }

STAGING_KERNEL(small)
STAGING_KERNEL(large)
void byTable(float *out, int which) {
  void (*const kernels[])(float *) = {small, large};
  const int sizes[] = {4, Bytes};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'large' is launched with 49156 bytes
  kernels[which]<<<1, 32, sizes[which]>>>(out);
}

STAGING_KERNEL(counted)
STAGING_KERNEL(library)
void byLibrary(float *out) {
  std::vector<float> host(Floats - 1);
  host[0] = 1;
  host.push_back(2);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'counted' is launched with 49156 bytes
  counted<<<1, 32, host.size() * sizeof(float)>>>(out);

  const std::array<int, 2> limits{Floats, 1 << 20};
  const auto [floats, width] = std::make_tuple(std::min(limits[0], limits[1]), std::ceil(3.5));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'library' is launched with 49156 bytes
  library<<<1, 32, floats * static_cast<int>(width)>>>(out);
}

STAGING_KERNEL(swept)
STAGING_KERNEL(listed)
STAGING_KERNEL(doubled)
void byLoop(float *out) {
  for (int width = 1; width <= 4; width *= 2)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'swept' is launched with 49156 bytes
    swept<<<1, 32, Floats * width>>>(out);
  for (const int floats : std::vector<int>{1, Floats})
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'listed' is launched with 49156 bytes
    listed<<<1, 32, floats * 4>>>(out);
  int power = 1;
  while (power < 32768 + Excess)
    power <<= 1;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'doubled' is launched with 65536 bytes
  doubled<<<1, 32, power>>>(out);
}

STAGING_KERNEL(device)
void byDevice(float *out) {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'device' is launched with 49156 bytes
  device<<<1, properties.warpSize, properties.sharedMemPerBlock + 4 * Excess>>>(out);
}

STAGING_KERNEL(jumped)
void byJump(float *out) {
  int bytes = Bytes;
  try {
    throw bytes;
  } catch (...) {
    goto launch;
  }
  bytes = 4;
launch:
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'jumped' is launched with 49156 bytes
  jumped<<<1, 32, bytes>>>(out);
}
