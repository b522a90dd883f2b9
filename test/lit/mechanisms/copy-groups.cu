// cp.async in inline PTX: a wait must leave only the newer groups pending.
// RUN: %check %s --arch=sm_80 -- -DFAULT
// RUN: %silent %s --arch=sm_80
#include "Inputs/harness.h"

#ifdef FAULT
constexpr int Pending = 2;
#else
constexpr int Pending = 1;
#endif

__global__ void stream(const int *in, int *out) {
  __shared__ int ring[3][64];
  const int t = threadIdx.x;
  auto request = [&](int step) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(sharedAddress(&ring[step % 3][t])), "l"(in + step * 64 + t) : "memory");
    asm volatile("cp.async.commit_group;" ::: "memory");
  };
  request(0);
  request(1);
  int sum = 0;
  for (int step = 0; step < 8; ++step) {
    asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
    __syncthreads();
    request(step + 2);
    // CHECK: :[[@LINE+1]]:{{.*}} with no wait for the asynchronous copy {{.*}}[smem-async-wait]
    sum += ring[step % 3][63 - t];
  }
  asm volatile("cp.async.wait_all;" ::: "memory");
  out[t] = sum;
}

int main() {
  int *out = input();
  stream<<<1, 64>>>(input(), out);
  return compare(out, 64, [](int t) { return 28 * 64 + 8 * (63 - t); });
}
