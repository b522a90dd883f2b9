// The search for values does not factor 3599, so the launch is left open.
// XFAIL: *
// RUN: %statuses %s | FileCheck %s

__global__ void fill(float *out, int rows, int columns) {
  __shared__ float s[256];
  // CHECK: finding unsolved-guard.cu:[[@LINE+1]] smem-out-of-bounds
  out[rows * columns] = s[threadIdx.x] = 1;
}
void launch(float *out, int rows, int columns) {
  fill<<<1, 256>>>(out, 1, 1);
  if (rows > 1 && columns > 1 && rows * columns == 3599)
    fill<<<1, 512>>>(out, rows, columns);
}
