// A launch that the limit on work leaves unrun is still held against the limit on bytes.
// RUN: %statuses %s -- -DBYTES=49156 | FileCheck %s --check-prefixes=CHECK,OVER --implicit-check-not=finding
// RUN: %statuses %s -- -DBYTES=49152 | FileCheck %s --implicit-check-not=finding

// CHECK-DAG: kernel scramble partial: only {{[0-9]+}} of its 17 launches were run
__global__ void scramble(unsigned *out, int rounds) {
  extern __shared__ unsigned staged[];
  unsigned mixed = threadIdx.x;
  for (int round = 0; round * round < rounds * rounds; ++round)
    mixed = mixed * mixed + 1;
  staged[threadIdx.x] = 0;
  __syncthreads();
  out[threadIdx.x] = staged[mixed % 1024];
}

void launch(unsigned *out) {
  for (int extra = 0; extra < 15; ++extra)
    scramble<<<1, 1024, 4096>>>(out, 3000 + extra);
  // OVER-DAG: finding unrun-launches.cu:[[@LINE+1]] smem-limit
  scramble<<<1, 1024, BYTES>>>(out, 3000);
  scramble<<<1, 1024, 4096>>>(out, 2999);
}
