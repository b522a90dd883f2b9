// A loop is not skipped past a round that differs, and a loop on input goes round twice.
// RUN: %check %s -- -DFAULT=1
// RUN: %silent %s -- -DFAULT=0

#define SYNC_UNLESS(condition) if (!(FAULT && (condition))) __syncthreads()

__global__ void oneRound(float *out) {
  __shared__ float s[256];
  float sum = 0;
  for (int i = 0; i < 4000; ++i) {
    s[threadIdx.x] = sum + i;
    SYNC_UNLESS(i == 2715);
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
    sum += s[255 - threadIdx.x];
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

__global__ void everySoOften(const float *in, float *out) {
  __shared__ float s[256], flushed[256];
  float sum = 0;
  for (int i = 0; i < 1000; ++i) {
    s[threadIdx.x] = in[i * 256 + threadIdx.x];
    __syncthreads();
    sum += s[255 - threadIdx.x];
    if (i % 48 == 47) {
      flushed[threadIdx.x] = sum;
      SYNC_UNLESS(true);
      // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
      sum = flushed[255 - threadIdx.x];
    }
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

__global__ void betweenOffsets(const int *offsets, const float *in, float *out) {
  __shared__ float s[128];
  float sum = 0;
  for (int i = offsets[blockIdx.x]; i < offsets[blockIdx.x + 1]; i += 128) {
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
    s[threadIdx.x] = in[i + threadIdx.x];
    __syncthreads();
    sum += s[127 - threadIdx.x];
    SYNC_UNLESS(true);
  }
  out[threadIdx.x] = sum;
}

__global__ void oneBlock(float *out) {
  __shared__ float s[256];
  if (blockIdx.x != 11)
    return;
  s[threadIdx.x] = threadIdx.x;
  SYNC_UNLESS(true);
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
  out[threadIdx.x] = s[255 - threadIdx.x];
}

__global__ void afterLongLoop(const float *in, float *out) {
  __shared__ float s[256];
  float sum = 0;
  for (int i = 0; i < 100000; ++i)
    sum += in[i * 256 + threadIdx.x];
  if (threadIdx.x < (FAULT ? 128 : 256))
    s[threadIdx.x] = sum;
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-uninitialized-read]
  out[threadIdx.x] = s[255 - threadIdx.x];
}

void launch(int *offsets, float *in, float *out) {
  oneRound<<<1, 256>>>(out);
  everySoOften<<<1, 256>>>(in, out);
  betweenOffsets<<<4, 128>>>(offsets, in, out);
  oneBlock<<<32, 256>>>(out);
  afterLongLoop<<<1, 256>>>(in, out);
}
