// Tensor accessors, which kernels take by value and index like nested arrays.
#pragma once

#include "Macros.h"
#include <cstdint>
#include <utility>

namespace at {

template <class T> struct DefaultPtrTraits {
  using PtrType = T *;
};
template <class T> struct RestrictPtrTraits {
  using PtrType = T *__restrict__;
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
struct TensorAccessor {
  T *data_;
  const Index *sizes_, *strides_;

  C10_HOST_DEVICE T *data() const { return data_; }
  C10_HOST_DEVICE Index size(Index dimension) const { return sizes_[dimension]; }
  C10_HOST_DEVICE Index stride(Index dimension) const { return strides_[dimension]; }
  C10_HOST_DEVICE decltype(auto) operator[](Index i) const {
    if constexpr (N == 1)
      return data_[strides_[0] * i];
    else
      return TensorAccessor<T, N - 1, Traits, Index>{data_ + strides_[0] * i, sizes_ + 1,
                                                     strides_ + 1};
  }
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
struct GenericPackedTensorAccessor {
  T *data_;
  Index sizes_[N], strides_[N];

  /// Spells each size out, so that the kernel's sizes are seen to be the host's.
  template <class Tensor, size_t... Dimensions>
  static GenericPackedTensorAccessor of(const Tensor &tensor, std::index_sequence<Dimensions...>) {
    return {tensor.template data_ptr<T>(),
            {Index(tensor.size(Dimensions))...},
            {Index(tensor.stride(Dimensions))...}};
  }
  C10_HOST_DEVICE T *data() const { return data_; }
  C10_HOST_DEVICE Index size(Index dimension) const { return sizes_[dimension]; }
  C10_HOST_DEVICE Index stride(Index dimension) const { return strides_[dimension]; }
  C10_HOST_DEVICE decltype(auto) operator[](Index i) const {
    return TensorAccessor<T, N, Traits, Index>{data_, sizes_, strides_}[i];
  }
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<T, N, Traits, Index>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = GenericPackedTensorAccessor<T, N, Traits, int32_t>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<T, N, Traits, int64_t>;

} // namespace at
