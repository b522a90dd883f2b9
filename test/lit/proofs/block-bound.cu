// Input that only picks the blocks which run excuses no overrun, unless the block gives the index.
// RUN: %check %s -- -DFAULT
// RUN: %silent %s -- -UFAULT
#ifdef FAULT
constexpr int Room = 32;
#else
constexpr int Room = 64;
#endif

__global__ void perRow(const int *rows, float *out) {
  __shared__ float s[Room];
  if (blockIdx.x < *rows)
    // CHECK: :[[@LINE+1]]:{{.*}} [smem-out-of-bounds]
    out[threadIdx.x] = s[threadIdx.x] = 1;
}

__global__ void byRow(const int *rows, float *out) {
  __shared__ float s[Room];
  if (blockIdx.x < *rows && threadIdx.x == 0)
    out[blockIdx.x] = s[blockIdx.x] = 1;
}

__global__ void byThread(const int *lengths, float *out) {
  __shared__ float s[Room];
  if (threadIdx.x < lengths[blockIdx.x])
    out[threadIdx.x] = s[threadIdx.x] = 1;
}

void launch(const int *words, float *out) {
  perRow<<<100, 64>>>(words, out);
  byRow<<<100, 64>>>(words, out);
  byThread<<<100, 64>>>(words, out);
}
