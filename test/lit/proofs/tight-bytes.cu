// A count of bytes has to do for a full row, and on each GPU that has room for the kernel.
// RUN: %check %s -- -DFAULT=1
// RUN: %silent %s -- -DFAULT=0
// RUN: %status 1 %smem-tidy %s -- -DFAULT=1 | FileCheck %s --check-prefix=GPU

constexpr size_t Unit = FAULT ? sizeof(short) : sizeof(float);

__global__ void scores(const float *keys, const int *lengths, float *out, int maxLength, int width) {
  extern __shared__ float logits[];
  const int length = lengths[blockIdx.x];
  for (int i = threadIdx.x; i < length; i += blockDim.x)
    logits[i] = keys[(blockIdx.x * maxLength + i) * width + blockIdx.y];
  __syncthreads();
  if (threadIdx.x < length)
    out[blockIdx.x * blockDim.x + threadIdx.x] = logits[length - 1 - threadIdx.x];
}

// Each row has two halves, so a length is at most half of it.
__global__ void halves(const float *keys, const int *lengths, float *out, int rowLength) {
  extern __shared__ float half[];
  const int length = lengths[blockIdx.x];
  for (int i = threadIdx.x; i < length; i += blockDim.x)
    half[i] = keys[blockIdx.x * rowLength + blockIdx.y * (rowLength / 2) + i];
  __syncthreads();
  if (threadIdx.x < length)
    out[blockIdx.x * blockDim.x + threadIdx.x] = half[length - 1 - threadIdx.x];
}

// Only the second walk, which starts where the first one ends, runs out of bytes.
__global__ void twice(const float *maxima, const float *sums, const int *lengths, float *out,
                      int maxLength) {
  extern __shared__ float both[];
  const int length = lengths[blockIdx.x];
  const float *ownMaxima = maxima + blockIdx.x * maxLength;
  for (int i = threadIdx.x; i < length; i += blockDim.x)
    both[i] = ownMaxima[i];
  for (int i = threadIdx.x; i < length; i += blockDim.x)
    both[length + i] = sums[blockIdx.x * maxLength + i];
  __syncthreads();
  if (threadIdx.x < length)
    out[blockIdx.x * blockDim.x + threadIdx.x] = both[threadIdx.x] + both[length];
}

// A struct is copied whole, with no load of its own.
__global__ void quads(const float4 *keys, const int *lengths, float *out, int maxLength) {
  extern __shared__ float4 quad[];
  const int length = lengths[blockIdx.x];
  for (int i = threadIdx.x; i < length; i += blockDim.x)
    quad[i] = keys[blockIdx.x * maxLength + i];
  __syncthreads();
  if (threadIdx.x < length)
    out[blockIdx.x * blockDim.x + threadIdx.x] = quad[length - 1 - threadIdx.x].y;
}

void launchQuads(const float4 *keys, const int *lengths, float *out, int maxLength) {
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-launch-size]
  quads<<<8, 128, 4 * maxLength * Unit>>>(keys, lengths, out, maxLength);
}

void launchRows(const float *keys, const int *lengths, float *out, int maxLength, int width,
                int longest) {
  // CHECK: :[[@LINE+2]]:{{.*}}[smem-launch-size]
  // CHECK: note: this array has rows of 'maxLength' elements, so input may give any length up to that
  scores<<<8, 128, maxLength * Unit>>>(keys, lengths, out, maxLength, width);
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-launch-size]
  twice<<<8, 128, 2 * maxLength * Unit>>>(keys, keys, lengths, out, maxLength);
  // The host knows the longest of this batch.
  scores<<<8, 128, longest * sizeof(float)>>>(keys, lengths, out, maxLength, width);
  halves<<<dim3(8, 2), 128, maxLength / 2 * sizeof(float)>>>(keys, lengths, out, maxLength);
}

template <int Kilobytes> __global__ void staged(float *out) {
  extern __shared__ float stages[];
  stages[Kilobytes * 256 - 1 - threadIdx.x] = 1;
  out[threadIdx.x] = stages[Kilobytes * 256 - 1 - threadIdx.x];
}

void launchOnAnyGpu(float *out) {
  int most;
  cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  cudaFuncSetAttribute(staged<90>, cudaFuncAttributeMaxDynamicSharedMemorySize, most);
  // CHECK: :[[@LINE+2]]:{{.*}}[smem-launch-size]
  // GPU: note: this goes by the GPU, and one that gives a block 166912 bytes has room
  staged<90><<<1, 64, FAULT ? most / 2 : most>>>(out);
  // No count would make it fit the smaller GPUs.
  cudaFuncSetAttribute(staged<150>, cudaFuncAttributeMaxDynamicSharedMemorySize, most);
  staged<150><<<1, 64, most - 1024>>>(out);
}

bool fitsTwice(int bytes);

// The choice is made by code that is not in sight.
void launchWhatFits(float *out) {
  int most;
  cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  cudaFuncSetAttribute(staged<70>, cudaFuncAttributeMaxDynamicSharedMemorySize, most);
  if (fitsTwice(most))
    staged<70><<<1, 64, most / 2>>>(out);
}
