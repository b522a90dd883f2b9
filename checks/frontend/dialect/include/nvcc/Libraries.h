// Names that CUDA 13 took out of CUB, and that projects built with CUDA 12 still use.
#pragma once

#if CUDART_VERSION >= 13000
#include <type_traits>

namespace cub {
namespace __smem_tidy_removed {
struct Sum {
  template <class _Left, class _Right>
  __host__ __device__ auto operator()(const _Left &__a, const _Right &__b) const
      -> decltype(__a + __b) {
    return __a + __b;
  }
};
struct Max {
  template <class _Left, class _Right>
  __host__ __device__ auto operator()(_Left __a, _Right __b) const ->
      typename std::common_type<_Left, _Right>::type {
    return __b > __a ? __b : __a;
  }
};
struct Min {
  template <class _Left, class _Right>
  __host__ __device__ auto operator()(_Left __a, _Right __b) const ->
      typename std::common_type<_Left, _Right>::type {
    return __b < __a ? __b : __a;
  }
};
} // namespace __smem_tidy_removed
// An old copy of CUB has its own, which then hide these.
using namespace __smem_tidy_removed;
} // namespace cub
#endif
