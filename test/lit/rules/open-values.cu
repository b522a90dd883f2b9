// What rests on a value that nothing ties down is no default finding.
// RUN: %check %s -- -DFAULT
// RUN: %silent %s -- -UFAULT
#include <cuda/barrier>

__global__ void stage(float *out) {
  extern __shared__ float tile[];
  tile[threadIdx.x] = 1;
  out[threadIdx.x] = tile[threadIdx.x];
}

int rowsOfTile();
void launchStage(float *out, int threads) {
#ifdef FAULT
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-launch-size]
  stage<<<1, threads, threads * 2>>>(out);
#else
  stage<<<1, 256, rowsOfTile() % 4 * 64>>>(out);
#endif
}

// One thread of each row initialises the barrier, all alike.
__global__ void rows(float *out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> ready;
  if (threadIdx.x == 0)
#ifdef FAULT
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-write-race]
    init(&ready, 63 + threadIdx.y);
#else
    init(&ready, 64);
#endif
  __syncthreads();
  ready.arrive_and_wait();
  out[threadIdx.x] = 1;
}
void launchRows(float *out) { rows<<<1, dim3(32, 2)>>>(out); }
