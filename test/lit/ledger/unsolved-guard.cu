// A launch whose guards no values were found for still gives the kernel its block.
// RUN: %check %s -- -DFAULT=1
// RUN: %smem-tidy -v %s -- -DFAULT=0 | FileCheck %s --check-prefix=STATUS --implicit-check-not=warning:

// STATUS: kernel 'fold' is partial: no values were found
__global__ void fold(int *data, long long key) {
  __shared__ int s[1024];
  // Of the blocks that could be guessed, all but the launch's own wrap round.
  const unsigned slot = blockDim.x == 80 && !FAULT ? threadIdx.x : threadIdx.x % 8;
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-write-race]
  s[slot] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = s[slot];
}

__global__ void overrun(int *data, long long key) {
  __shared__ int s[64];
  // CHECK: :[[@LINE+2]]:{{.*}}[smem-out-of-bounds]
  // CHECK: note: none of its launches could be run; shown with 80 threads
  s[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = s[threadIdx.x];
}

void launch(int *data, long long key) {
  if (key * .5f == 777777) {
    fold<<<1, 80>>>(data, key);
    overrun<<<1, FAULT ? 80 : 64>>>(data, key);
  }
}
