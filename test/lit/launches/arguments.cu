// Arguments reach the kernel field by field.
// RUN: %check %s -- -I %S/Inputs
// RUN: %silent %s -- -I %S/Inputs -DFITS
#include "kernels.cuh"

__global__ void scalar(char, int index) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}'row[64]'{{.*}} [smem-out-of-bounds]
  STORE_AT(index);
}
void byValue() { scalar<<<1, 32>>>('a', Index); }

struct Base {
  char tag;
  short steps[2];
};
struct Parameters : Base {
  float scale;
  const float *optional;
};
__global__ void nested(Parameters given) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}'row[64]'{{.*}} [smem-out-of-bounds]
  STORE_AT(given.optional ? 0 : int(given.steps[1] * given.scale));
}
void byStructure() {
  Parameters given = {};
  given.steps[1] = 2 * Index;
  given.scale = 0.5f;
  nested<<<1, 32>>>(given);
}

__global__ void pointedTo(size_t, int index) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}'row[64]'{{.*}} [smem-out-of-bounds]
  STORE_AT(index);
}
void byArray() {
  size_t unused = 0;
  int index = 0;
  void *args[] = {&unused, &index};
  index = Index;
  cudaLaunchKernel(pointedTo, 1, 32, args);
}

__global__ void shaped() {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}'row[64]'{{.*}} [smem-out-of-bounds]
  STORE_AT(blockDim.y - 1);
}
void byShape() {
  dim3 block(2);
  block.y = Index + 1;
  shaped<<<1, block>>>();
}

__global__ void pinned(int index) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}'row[64]'{{.*}} [smem-out-of-bounds]
  STORE_AT(index);
}
void byCase(int index) {
  switch (index) {
  case 1:
  case Index:
    pinned<<<1, 32>>>(index);
  }
}
