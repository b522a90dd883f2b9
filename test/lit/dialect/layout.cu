// Alignment and limits follow nvcc's layout. The property tests hold that layout to ptxas.
// RUN: %statuses %s -- -arch=sm_80 -DALIGN=16 | FileCheck %s --check-prefix=PLAIN --implicit-check-not=finding
// RUN: %statuses %s -- -arch=sm_80 -DALIGN=16 -rdc=true | FileCheck %s --check-prefix=SORTED
// RUN: %statuses %s -- -arch=sm_80 -DALIGN=1024 | FileCheck %s --check-prefix=PADDED

template <int Count> __device__ float4 quad(float value) {
  __shared__ float tile[Count];
  tile[threadIdx.x] = value;
  __syncthreads();
  // PLAIN: finding layout.cu:[[@LINE+1]] smem-misaligned
  return reinterpret_cast<float4 *>(tile)[threadIdx.x % 32];
}
__global__ void helperComesLast(const float *in, float4 *out) {
  __shared__ float scale;
  if (threadIdx.x == 0)
    scale = in[200];
  out[threadIdx.x] = quad<128>(in[threadIdx.x]);
  out[threadIdx.x].x *= scale;
}

__global__ void declaredFirst(const float *in, float4 *out) {
  __shared__ float tile[128], scale;
  tile[threadIdx.x] = in[threadIdx.x];
  if (threadIdx.x == 0)
    scale = in[200];
  __syncthreads();
  // SORTED: finding layout.cu:[[@LINE+1]] smem-misaligned
  out[threadIdx.x] = reinterpret_cast<float4 *>(tile)[threadIdx.x % 32];
  out[threadIdx.x].x *= scale;
}

__global__ void aligned(char *data) {
  extern __shared__ __align__(ALIGN) char bytes[];
  data[threadIdx.x] = bytes[threadIdx.x] = 1;
}
__global__ void padded(float *data) {
  __shared__ float scale;
  extern __shared__ float pool[];
  pool[threadIdx.x] = data[threadIdx.x];
  if (threadIdx.x == 0)
    scale = data[100];
  __syncthreads();
  data[threadIdx.x] = pool[0] * scale;
}

void launch(float *in, float4 *out, char *bytes) {
  helperComesLast<<<1, 128>>>(in, out);
  declaredFirst<<<1, 128>>>(in, out);
  aligned<<<1, 64, 64>>>(bytes);
  // PADDED: finding layout.cu:[[@LINE+1]] smem-limit
  padded<<<1, 64, 48 * 1024 - 16>>>(in);
}
