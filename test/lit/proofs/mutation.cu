// Code that lies behind real numbers, or behind assertions on input, is reached by mutation.
// RUN: %check %s -- -DFAULT=1
// RUN: %statuses %s -- -DFAULT=0 | FileCheck %s --check-prefix=SOUND --implicit-check-not=finding
#include <cassert>

// SOUND: kernel cull checked
__global__ void cull(const float *depth, const float *radius, int *out, float nearest, float farthest,
                     float smallest) {
  __shared__ int slots[128];
  const float z = depth[blockIdx.x];
  if (!(nearest < 0) || !(farthest > 50) || z < nearest || z > farthest ||
      radius[blockIdx.x] * smallest > -1)
    return;
  slots[threadIdx.x] = threadIdx.x;
#if !FAULT
  __syncthreads();
#endif
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
  out[threadIdx.x] = slots[127 - threadIdx.x];
}

// SOUND: kernel blend checked
__global__ void blend(const float *weight, const float *scale, float *out) {
  extern __shared__ float staged[];
  assert(weight[threadIdx.x] > 0 && weight[threadIdx.x] <= 1);
  assert(scale[threadIdx.x] >= 2);
  staged[threadIdx.x] = weight[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = staged[127 - threadIdx.x];
}

struct Task {
  bool reversed;
  char offset;
  float gain;
};

// The second read of each member gets what the first one did.
// SOUND: kernel split checked
__global__ void split(const Task *task, float *out) {
  __shared__ float sums[128];
  sums[threadIdx.x] = task->offset + task->gain;
  __syncthreads();
  out[threadIdx.x] = sums[127 - threadIdx.x];
  if (task->offset == 77 && task->gain == -1) {
#if !FAULT
    __syncthreads();
#endif
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
    sums[threadIdx.x] = 0;
  }
}

void launch(const float *first, const float *second, const Task *task, float *out, float nearest,
            float farthest, float smallest) {
  cull<<<4, 128>>>(first, second, (int *)out, nearest, farthest, smallest);
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-launch-size]
  blend<<<1, 128, (FAULT ? 64 : 128) * sizeof(float)>>>(first, second, out);
  split<<<1, 128>>>(task, out);
}
