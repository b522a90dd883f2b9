// One warp, one access, one pattern. test/gpu/banks.sh reads each kernel's passes off the GPU's
// counters, and banks.test holds smem-bank-conflict to what was measured.

#define LOAD(name, Type, index) \
  __global__ void name(Type *data) { \
    __shared__ Type cells[2048]; \
    const int lane = threadIdx.x; \
    for (int i = lane; i < 2048; i += 32) \
      cells[i] = data[i]; \
    __syncthreads(); \
    data[lane] = cells[index]; \
  }

#define STORE(name, Type, index) \
  __global__ void name(Type *data) { \
    __shared__ Type cells[2048]; \
    const int lane = threadIdx.x; \
    cells[index] = data[lane]; \
    __syncthreads(); \
    data[lane] = cells[blockIdx.x]; \
  }

#define LAUNCH(name, Type, index) name<<<1, 32>>>(static_cast<Type *>(data));

// clang-format off
#define PATTERNS(Load, Store) \
  Load(load4_unit, float, lane) \
  Load(load4_stride2, float, lane * 2) \
  Load(load4_stride3, float, lane * 3) \
  Load(load4_stride8, float, lane * 8) \
  Load(load4_stride32, float, lane * 32) \
  Load(load4_stride33, float, lane * 33) \
  Load(load4_broadcast, float, 0) \
  Load(load4_pairs, float, lane / 2 * 32) \
  Load(load4_halves, float, lane / 16 * 32) \
  Load(load8_unit, float2, lane) \
  Load(load8_stride2, float2, lane * 2) \
  Load(load8_stride3, float2, lane * 3) \
  Load(load8_stride16, float2, lane * 16) \
  Load(load8_halves_alike, float2, lane % 16) \
  Load(load8_halves_apart, float2, lane % 16 + lane / 16 * 64) \
  Load(load8_interleaved, float2, lane / 2 + lane % 2 * 16) \
  Load(load8_pairs, float2, lane / 2) \
  Load(load8_pairs_stride2, float2, lane / 2 * 2) \
  Load(load8_pairs_stride16, float2, lane / 2 * 16) \
  Load(load8_split_pairs, float2, (lane / 4 * 2 + lane % 2) * 4) \
  Load(load16_unit, float4, lane) \
  Load(load16_stride2, float4, lane * 2) \
  Load(load16_stride3, float4, lane * 3) \
  Load(load16_stride4, float4, lane * 4) \
  Load(load16_stride8, float4, lane * 8) \
  Load(load16_stride9, float4, lane * 9) \
  Load(load16_quarters_alike, float4, lane % 8) \
  Load(load16_transposed, float4, lane % 4 * 8 + lane / 4) \
  Load(load16_pairs, float4, lane / 2) \
  Load(load16_pairs_stride2, float4, lane / 2 * 2) \
  Load(load16_fours_stride8, float4, lane / 4 * 8) \
  Load(load16_split_pairs, float4, (lane / 4 * 2 + lane % 2) * 4) \
  Store(store4_unit, float, lane) \
  Store(store4_stride4, float, lane * 4) \
  Store(store4_stride32, float, lane * 32) \
  Store(store8_unit, float2, lane) \
  Store(store8_stride2, float2, lane * 2) \
  Store(store8_interleaved, float2, lane / 2 + lane % 2 * 16) \
  Store(store16_unit, float4, lane) \
  Store(store16_stride2, float4, lane * 2) \
  Store(store16_stride8, float4, lane * 8) \
  Store(store16_transposed, float4, lane % 4 * 8 + lane / 4)
// clang-format on

PATTERNS(LOAD, STORE)

int main() {
  void *data = nullptr;
  cudaMalloc(&data, 2048 * sizeof(float4));
  PATTERNS(LAUNCH, LAUNCH)
  return cudaDeviceSynchronize() != cudaSuccess;
}
