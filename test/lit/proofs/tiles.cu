// Input decides how many tiles a loop goes through, but every tile except the last is full.
// RUN: %check %s -- -DPART=2
// RUN: %silent %s -- -DPART=1

__global__ void perSegment(const int *starts, const float *in, float *out) {
  extern __shared__ float tile[];
  const int end = starts[blockIdx.x + 1];
  float sum = 0;
  for (int base = starts[blockIdx.x]; base < end; base += blockDim.x) {
    if (base + threadIdx.x < end) tile[threadIdx.x] = in[base + threadIdx.x];
    __syncthreads();
    for (int i = 0; i < min((int)blockDim.x, end - base); ++i) sum += tile[i];
    __syncthreads();
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

__global__ void fixedTile(const int *lengths, const float *in, float *out) {
  __shared__ float tile[128 / PART];
  const int length = lengths[blockIdx.x];
  for (int base = 0; base < length; base += 128) {
    const int count = min(128, length - base);
    // CHECK: :[[@LINE+1]]:{{.*}} [smem-out-of-bounds]
    if ((int)threadIdx.x < count) tile[threadIdx.x] = in[base + threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0) out[base] = tile[0];
    __syncthreads();
  }
}

// The place moves on with the tiles, so input does bound it.
__global__ void wholeRow(const int *lengths, const float *in, float *out) {
  __shared__ float row[100];
  const int length = lengths[blockIdx.x];
  for (int base = 0; base < length; base += 128) {
    if (base + (int)threadIdx.x < length) row[base + threadIdx.x] = in[base + threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0) out[base] = row[base];
  }
}

// Short input takes this loop round again, too.
__global__ void shrinking(const int *lengths, const float *in, float *out) {
  __shared__ float front[32];
  const int length = lengths[blockIdx.x];
  for (int step = 0; step < length; ++step) {
    if ((int)threadIdx.x < length - step) front[threadIdx.x] = in[step + threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0) out[step] = front[0];
    __syncthreads();
  }
}

void launch(const int *lengths, const float *in, float *out, int threads, int longest) {
  // CHECK: :[[@LINE+1]]:{{.*}} [smem-launch-size]
  perSegment<<<8, threads, threads * sizeof(float) / PART>>>(lengths, in, out);
  if (longest <= 64) perSegment<<<8, 128, longest * sizeof(float)>>>(lengths, in, out);
  fixedTile<<<8, 128>>>(lengths, in, out);
  wholeRow<<<8, 128>>>(lengths, in, out);
  shrinking<<<8, 128>>>(lengths, in, out);
}
