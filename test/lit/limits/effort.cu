// --effort, or its option, lets a kernel be run in full that the usual limits cut short.
// RUN: %scratch && cp %s long.cu
// RUN: %statuses long.cu | FileCheck %s --check-prefix=USUAL
// RUN: %statuses --effort=8 long.cu | FileCheck %s --check-prefix=MORE
// RUN: echo 'CheckOptions: {smem-tidy.Effort: 8}' > .clang-tidy
// RUN: %statuses long.cu | FileCheck %s --check-prefix=MORE
// RUN: %statuses --effort=1 long.cu | FileCheck %s --check-prefix=USUAL
// USUAL: kernel walk partial
// MORE: kernel walk checked

// RUN: %status 2 %smem-tidy --effort=0 long.cu 2>&1 | grep "'--effort' takes a number from 1 to 1000, not '0'"
// RUN: echo 'CheckOptions: {smem-tidy.Effort: much}' > .clang-tidy
// RUN: %status 2 %smem-tidy long.cu 2>&1 | grep "'smem-tidy.Effort' takes a number from 1 to 1000, not 'much'"

__global__ void walk(int *out) {
  __shared__ int next[256];
  next[threadIdx.x] = (threadIdx.x * 5 + 1) % 256;
  __syncthreads();
  int place = threadIdx.x;
  for (int step = 0; step < 8000; ++step)
    place = next[place];
  out[threadIdx.x] = place;
}
void launch(int *out) { walk<<<1, 256>>>(out); }
