// No index turns a pointer to global memory into one to shared memory, even if it is null.
// RUN: %silent %s -- -DBYTES=256
// RUN: %check %s -- -DBYTES=252

__global__ void gather(const int *base, size_t offset, int *out) {
  extern __shared__ int staged[];
  for (size_t gigabytes = 0; gigabytes < 4; ++gigabytes) {
    staged[threadIdx.x] = base[offset + (gigabytes << 28) + threadIdx.x] % 64;
    __syncthreads();
    if (staged[0] > 1) __syncthreads();
    out[threadIdx.x] = staged[63 - threadIdx.x];
    __syncthreads();
  }
}

// CHECK: :[[@LINE+1]]:{{.*}} [smem-launch-size]
void launch(int *out) { gather<<<1, 64, BYTES>>>(nullptr, 1000, out); }
