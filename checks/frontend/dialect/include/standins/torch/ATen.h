// Stands in for ATen/: the tensor and its operations. A query is a const member with no body,
// which the reading of launches takes for one unknown value wherever it is repeated.
#pragma once

#include "Accessors.h"
#include "C10.h"
#include "Dispatch.h"

// Extensions count on getting these through PyTorch.
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <set>
#include <sstream>
#include <unordered_map>
#include <unordered_set>

// clang-format off: lists of names.
// What exists both as `tensor.name(...)` and as `at::name(tensor, ...)`.
#define SMEM_OPERATIONS(op) \
  op(add) op(sub) op(mul) op(div) op(neg) op(abs) op(exp) op(log) op(sqrt) op(rsqrt) op(pow) \
  op(floor) op(ceil) op(round) op(sigmoid) op(tanh) op(relu) op(softmax) op(clamp) op(clamp_min) \
  op(clamp_max) op(sum) op(mean) op(norm) op(prod) op(cumsum) op(amax) op(amin) op(argmax) \
  op(argmin) op(argsort) op(all) op(any) op(eq) op(ne) op(lt) op(le) op(gt) op(ge) op(mm) op(bmm) \
  op(matmul) op(addmm) op(reshape) op(flatten) op(squeeze) op(unsqueeze) op(transpose) op(t) \
  op(permute) op(flip) op(roll) op(narrow) op(slice) op(select) op(index) op(index_select) \
  op(gather) op(scatter) op(masked_select) op(masked_fill) op(nonzero) op(where) op(as_strided) \
  op(repeat_interleave) op(clone) op(detach) op(tril) op(triu)
#define SMEM_METHODS(op) \
  op(to) op(toType) op(type_as) op(cpu) op(cuda) op(pin_memory) op(contiguous) op(view) op(view_as) \
  op(reshape_as) op(expand) op(expand_as) op(repeat) op(new_empty) op(new_zeros) op(new_ones) \
  op(new_full) op(grad) op(zero_) op(fill_) op(copy_) op(add_) op(sub_) op(mul_) op(div_) op(addmm_) \
  op(clamp_) op(masked_fill_) op(index_put_) op(index_add_) op(scatter_) op(scatter_add_) \
  op(uniform_) op(normal_) op(requires_grad_) op(set_requires_grad) op(record_stream)
#define SMEM_RESHAPING_METHODS(op) op(resize_) op(resize_as_) op(squeeze_) op(unsqueeze_) op(transpose_)
#define SMEM_FUNCTIONS(op) \
  op(empty) op(zeros) op(ones) op(full) op(rand) op(randn) op(randint) op(randperm) op(arange) op(eye) \
  op(tensor) op(scalar_tensor) op(empty_like) op(zeros_like) op(ones_like) op(full_like) op(rand_like) \
  op(randn_like) op(empty_strided) op(empty_symint) op(from_blob) op(cat) op(stack) op(einsum) \
  op(linear) op(constant_pad_nd) op(minimum) op(maximum) op(sum_out) op(cumsum_out) op(mm_out) \
  op(matmul_out) op(addmm_out) op(view_as_real) op(view_as_complex)
// clang-format on

namespace at {

/// What the deprecated `Tensor::type` gives.
struct DeprecatedTypeProperties : TypeMeta {
  ScalarType scalarType() const { return type; }
  bool is_cuda() const;
};

class Tensor {
public:
  int64_t size(int64_t dimension) const, stride(int64_t dimension) const;
  int64_t numel() const, dim() const, storage_offset() const, get_device() const;
  int64_t ndimension() const { return dim(); }
  int64_t sym_size(int64_t dimension) const { return size(dimension); }
  IntArrayRef sizes() const, strides() const, sym_sizes() const;

  ScalarType scalar_type() const;
  TypeMeta dtype() const { return {scalar_type()}; }
  DeprecatedTypeProperties type() const { return {dtype()}; }
  int64_t element_size() const { return elementSize(scalar_type()); }
  size_t itemsize() const { return element_size(); }
  size_t nbytes() const { return numel() * element_size(); }

  Device device() const;
  Layout layout() const;
  TensorOptions options() const;
  MemoryFormat suggest_memory_format() const;
  bool defined() const, is_cuda() const, is_cpu() const, is_meta() const, is_sparse() const,
      is_pinned() const, is_complex() const, is_floating_point() const, requires_grad() const,
      is_non_overlapping_and_dense() const, is_contiguous(MemoryFormat = {}) const,
      is_same_size(const Tensor &) const, is_same(const Tensor &) const,
      equal(const Tensor &) const;

  template <class T = void> __attribute__((returns_nonnull)) T *data_ptr() const;
  template <class T = void> T *mutable_data_ptr() const { return data_ptr<T>(); }
  template <class T = void> const T *const_data_ptr() const { return data_ptr<T>(); }
  template <class T> T *data() const { return data_ptr<T>(); }
  template <class T = Scalar> T item() const;

  template <class T, size_t N> TensorAccessor<T, N> accessor() const;
#define SMEM_PACKED(name, Type)                                                                    \
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,                   \
            class Index = int64_t>                                                                 \
  auto name() const {                                                                              \
    return PackedTensorAccessor<T, N, Traits, Type>::of(*this, std::make_index_sequence<N>());     \
  }
  SMEM_PACKED(packed_accessor, Index)
  SMEM_PACKED(generic_packed_accessor, Index)
  SMEM_PACKED(packed_accessor32, int32_t)
  SMEM_PACKED(packed_accessor64, int64_t)
#undef SMEM_PACKED

#define SMEM_CONST(name) Tensor name SMEM_ANY_ARGUMENTS const;
#define SMEM_MUTATING(name) Tensor &name SMEM_ANY_ARGUMENTS;
  SMEM_OPERATIONS(SMEM_CONST)
  SMEM_METHODS(SMEM_CONST)
  SMEM_RESHAPING_METHODS(SMEM_CONST)
  SMEM_RESHAPING_METHODS(SMEM_MUTATING)
#undef SMEM_MUTATING
#undef SMEM_CONST
  Tensor min() const, max() const, data() const, operator-() const, operator[](standin::Any) const;
  std::tuple<Tensor, Tensor> min(int64_t, bool = false) const, max(int64_t, bool = false) const,
      sort SMEM_ANY_ARGUMENTS const, topk SMEM_ANY_ARGUMENTS const;
  std::vector<Tensor> split SMEM_ANY_ARGUMENTS const, chunk SMEM_ANY_ARGUMENTS const,
      unbind SMEM_ANY_ARGUMENTS const;
};
using TensorBase = Tensor;
using TensorList = ArrayRef<Tensor>;

#define SMEM_FREE(name)                                                                            \
  Tensor name(const Tensor &, standin::Any = {}, standin::Any = {}, standin::Any = {},             \
              standin::Any = {}, standin::Any = {});
SMEM_OPERATIONS(SMEM_FREE)
#undef SMEM_FREE
#define SMEM_FACTORY(name) Tensor name SMEM_ANY_ARGUMENTS;
SMEM_FUNCTIONS(SMEM_FACTORY)
#undef SMEM_FACTORY
Tensor min(const Tensor &, const Tensor & = {}), max(const Tensor &, const Tensor & = {});
std::tuple<Tensor, Tensor> min(const Tensor &, int64_t, bool = false),
    max(const Tensor &, int64_t, bool = false),
    sort(const Tensor &, standin::Any = {}, standin::Any = {}),
    topk(const Tensor &, int64_t, int64_t = -1, bool = true, bool = true);

#define SMEM_BINARY(op)                                                                            \
  Tensor operator op(const Tensor &, const Tensor &), operator op(const Tensor &, const Scalar &), \
                                                      operator op(const Scalar &, const Tensor &);
#define SMEM_ARITHMETIC(op) SMEM_BINARY(op) Tensor &operator op## = (const Tensor &, standin::Any);
// clang-format off: lists of operators.
SMEM_ARITHMETIC(+) SMEM_ARITHMETIC(-) SMEM_ARITHMETIC(*) SMEM_ARITHMETIC(/) SMEM_ARITHMETIC(&) SMEM_ARITHMETIC(|)
SMEM_BINARY(==) SMEM_BINARY(!=) SMEM_BINARY(<) SMEM_BINARY(<=) SMEM_BINARY(>) SMEM_BINARY(>=)
// clang-format on
#undef SMEM_ARITHMETIC
#undef SMEM_BINARY
#undef SMEM_FUNCTIONS
#undef SMEM_RESHAPING_METHODS
#undef SMEM_METHODS
#undef SMEM_OPERATIONS

        std::optional<Device> device_of(standin::Any);
template <class T> C10_HOST_DEVICE T ceil_div(T a, T b) { return (a + b - 1) / b; }
template <class T> C10_HOST_DEVICE T round_up(T a, T b) { return ceil_div(a, b) * b; }

namespace indexing {
constexpr std::nullopt_t None = std::nullopt;
constexpr struct EllipsisIndexType {
} Ellipsis;
struct Slice {
  Slice SMEM_ANY_ARGUMENTS;
};
} // namespace indexing

using CheckedFrom = const char *;
struct TensorArg {
  TensorArg(const Tensor &, const char *name, int position);
  const Tensor *operator->() const;
};
void checkAllSameGPU SMEM_ANY_ARGUMENTS, checkAllSameType SMEM_ANY_ARGUMENTS,
    checkAllContiguous SMEM_ANY_ARGUMENTS, checkSameGPU SMEM_ANY_ARGUMENTS,
    checkSameType SMEM_ANY_ARGUMENTS, checkContiguous SMEM_ANY_ARGUMENTS,
    checkScalarType SMEM_ANY_ARGUMENTS, checkDim SMEM_ANY_ARGUMENTS, checkSize SMEM_ANY_ARGUMENTS;

struct Context {
  void alertNotDeterministic(standin::Any), lazyInitCUDA();
  bool deterministicAlgorithms() const;
};
Context &globalContext();
struct NoGradGuard {};

struct PhiloxCudaState {
  uint64_t seed_ = 0, offset_ = 0;
  bool captured_ = false;
};
namespace cuda::philox {
inline C10_HOST_DEVICE std::tuple<uint64_t, uint64_t> unpack(PhiloxCudaState state) {
  return std::tuple<uint64_t, uint64_t>(state.seed_, state.offset_);
}
} // namespace cuda::philox

} // namespace at

namespace c10 {
std::ostream &operator<<(std::ostream &, ScalarType), &operator<<(std::ostream &, IntArrayRef),
    &operator<<(std::ostream &, const Device &);
}
