// RUN: %check %s

__global__ void sameLine() {
  __shared__ int tile[8];
  tile[threadIdx.x] = 1; // NOLINT
}

__global__ void nextLine() {
  __shared__ int tile[8];
  // NOLINTNEXTLINE(smem-out-of-bounds)
  tile[threadIdx.x] = 1;
}

// NOLINTBEGIN(smem-*)
__global__ void block() {
  __shared__ int tile[8];
  tile[threadIdx.x] = 1;
}
// NOLINTEND(smem-*)

__global__ void otherCheck() {
  __shared__ int tile[8];
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [smem-out-of-bounds]
  tile[threadIdx.x] = 1; // NOLINT(smem-missing-sync)
}

void launch() {
  sameLine<<<1, 32>>>();
  nextLine<<<1, 32>>>();
  block<<<1, 32>>>();
  otherCheck<<<1, 32>>>();
}
