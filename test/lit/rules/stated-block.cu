// A guessed block is one that the kernel's arrays and template arguments describe.
// RUN: %check %s -- -DFAULT=1
// RUN: %silent %s -- -DFAULT=0

__global__ void cube(const float *in, float *out) {
  __shared__ float cells[6][6][6];
  const unsigned x = threadIdx.x, y = threadIdx.y, z = threadIdx.z, flat = (z * 4 + y) * 4 + x;
  cells[x + 1][y + 1][z + 1] = in[flat];
  if (z == 3)
    cells[x + 1][y + 1][z + 2] = 0;
  if (!FAULT)
    __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
  out[flat] = cells[x + 1][y + 1][4 - z];
}

template <int Columns, int Rows> __global__ void rows(float *data) {
  static_assert(Columns >= 64 && Rows == 1);
  extern __shared__ float s[];
  const unsigned own = threadIdx.y * Columns + threadIdx.x;
  float sum = 0;
  s[own] = data[own];
  __syncthreads();
  for (int i = 0; i < 4; ++i) {
    s[((i + 1) % 2 * Rows + threadIdx.y) * Columns + threadIdx.x] = data[i * Columns + own];
    sum += s[(i % 2 * Rows + threadIdx.y) * Columns + threadIdx.x];
    __syncthreads();
  }
  data[own] = sum;
}

// An odd count would misalign `second`, but only a kernel that halves the count rules that out.
__global__ void pairs(float2 *data, int count) {
  extern __shared__ __align__(8) float pool[];
  float *second = pool + count;
  if (threadIdx.x < (FAULT ? (count + 1) / 2 : count / 2)) {
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-misaligned]
    reinterpret_cast<float2 *>(second)[threadIdx.x] = data[threadIdx.x];
    data[threadIdx.x].x = second[2 * threadIdx.x + 1];
  }
}
void launchPairs(float2 *data, int count) {
  if (count <= 128)
    pairs<<<1, 64, 1088>>>(data, count);
}
