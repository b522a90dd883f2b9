// Stands in for ATen/cuda/CUDAContext.h, through which extensions also get cuBLAS.
#pragma once

#include "ATen.h"

#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>

namespace at::cuda {
cublasHandle_t getCurrentCUDABlasHandle();
}
#endif
