// A PyTorch extension is checked with no PyTorch: dispatch macros instantiate its kernels, and
// tensor sizes and TORCH_CHECK reach the launch.
// RUN: %smem-tidy %s --format=json -- -DTWIN > %t.json
// RUN: FileCheck %s --check-prefix=TWIN --implicit-check-not='"status"' < %t.json
// RUN: %status 1 %smem-tidy %s | FileCheck %s --implicit-check-not=warning:
// RUN: %status 1 %smem-tidy %s --cuda-path=none | FileCheck %s --implicit-check-not=warning:

// TWIN: "findings": []
// TWIN-COUNT-5: "status": "checked"

#include <ATen/cuda/Atomic.cuh>
#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>

#ifdef TWIN
#define EITHER(faulty, correct) correct
#else
#define EITHER(faulty, correct) faulty
#endif

static_assert(sizeof(at::Half) == 2 && sizeof(c10::Float8_e4m3fn) == 1);
static_assert(alignof(c10::complex<float>) == 8);

template <class T> __device__ void reverse(T *row, int width) {
  extern __shared__ __align__(8) char bytes[];
  T *staged = reinterpret_cast<T *>(bytes);
  for (int i = threadIdx.x; i < width; i += blockDim.x)
    staged[i] = row[i] * 2;
  __syncthreads();
  for (int i = threadIdx.x; i < width; i += blockDim.x)
    row[i] = staged[width - 1 - i];
}

// The count is right for every type but the widest, so each must have been instantiated.
template <class T> __global__ void sized(T *row, int width) { reverse(row, width); }

torch::Tensor dispatch(const torch::Tensor &input) {
  const at::cuda::OptionalCUDAGuard guard(device_of(input));
  auto output = torch::empty({input.size(0), 64}, input.options().dtype(input.dtype()));
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, input.scalar_type(), "sized", [&] {
    // CHECK-DAG: warning: {{.*}} 256 {{.*}} 512 {{.*}}[smem-launch-size]
    sized<<<1, 64, 64 * EITHER(sizeof(float), input.element_size()),
            at::cuda::getCurrentCUDAStream()>>>(input.data_ptr<scalar_t>(), 64);
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return output.view({-1, 8}).contiguous();
}

__global__ void guarded(float *row) {
  __shared__ float slots[128];
  // CHECK-DAG: [[@LINE+1]]:{{.*}} warning: {{.*}} [smem-out-of-bounds]
  slots[threadIdx.x] = row[threadIdx.x];
  __syncthreads();
  row[threadIdx.x] = slots[0];
}

void check(at::Tensor input) {
  TORCH_CHECK(input.is_cuda() && input.dim() == 2, "wanted a matrix, not ", input.sizes());
  TORCH_CHECK_EQ(input.size(1), EITHER(256, 128));
  guarded<<<1, input.size(1)>>>(input.data_ptr<float>());
}

__global__ void accessed(torch::PackedTensorAccessor32<float, 2, torch::RestrictPtrTraits> rows) {
  __shared__ float first;
  if (threadIdx.x == 0)
    first = rows[blockIdx.x][0];
  EITHER(, __syncthreads());
  // CHECK-DAG: warning: {{.*}}'first{{.*}} [smem-missing-sync]
  rows[blockIdx.x][threadIdx.x] -= first;
}

__global__ void summed(at::BFloat16 *values) {
  __shared__ at::BFloat16 sum;
  if (threadIdx.x == 0)
    sum = 0;
  __syncthreads();
  // CHECK-DAG: warning: {{.*}}'sum{{.*}} [smem-write-race]
  EITHER(sum += values[threadIdx.x], gpuAtomicAdd(&sum, values[threadIdx.x]));
  __syncthreads();
  values[threadIdx.x] = sum;
}

void others(torch::Tensor input) {
  accessed<<<input.size(0), 64>>>(input.packed_accessor32<float, 2, torch::RestrictPtrTraits>());
  summed<<<1, 64>>>(input.data_ptr<at::BFloat16>());
}

// Only the binding instantiates these.
template <int Width> __global__ void bound(float *row) { reverse(row, Width); }
template <int Width> void launchBound(torch::Tensor input) {
  // CHECK-DAG: warning: {{.*}} 24 {{.*}} 96 {{.*}}[smem-launch-size]
  bound<Width><<<1, 32, Width * EITHER(1, sizeof(float))>>>(input.data_ptr<float>());
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.doc() = "an extension";
  m.def("dispatch", &dispatch, "reverses rows", py::arg("input"));
  m.def("bound", &launchBound<24>);
}

TORCH_LIBRARY_IMPL(extension, CUDA, m) { m.impl("check", TORCH_FN(check)); }
