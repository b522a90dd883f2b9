// Stands in for c10/: devices, streams, guards, options and small containers.
#pragma once

#include "Scalars.h"

// Extensions count on getting these through PyTorch.
#include <algorithm>
#include <array>
#include <cfloat>
#include <cstdio>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

namespace c10 {

namespace standin {
/// A parameter that takes anything, braced lists included, for calls that no check looks into.
struct Any {
  Any() {}
  Any(std::initializer_list<Any>) {}
  template <class T> Any(const T &) {}
};
} // namespace standin

#define SMEM_ANY_ARGUMENTS                                                                         \
  (standin::Any = {}, standin::Any = {}, standin::Any = {}, standin::Any = {}, standin::Any = {},  \
   standin::Any = {}, standin::Any = {})

using std::make_optional;
using std::nullopt;
using std::nullopt_t;
using std::optional;
using std::string_view;

template <class T> struct ArrayRef {
  using value_type = T;
  ArrayRef() {}
  ArrayRef(const T &) {}
  ArrayRef(const T *, size_t) {}
  ArrayRef(std::initializer_list<T>) {}
  ArrayRef(const std::vector<T> &) {}
  template <size_t N> ArrayRef(const std::array<T, N> &) {}
  template <size_t N> ArrayRef(const T (&)[N]) {}
  const T &operator[](size_t) const, &at(size_t) const, &front() const, &back() const;
  const T *begin() const, *end() const, *data() const;
  size_t size() const;
  bool empty() const, equals(ArrayRef) const;
  ArrayRef slice(size_t, size_t = 0) const;
  std::vector<T> vec() const;
};
using IntArrayRef = ArrayRef<int64_t>;
using IntList = IntArrayRef;
using SymInt = int64_t;
using SymIntArrayRef = IntArrayRef;
bool operator==(IntArrayRef, IntArrayRef), operator!=(IntArrayRef, IntArrayRef);
template <class T, unsigned = 0> using SmallVector = std::vector<T>;
template <class T> using List = std::vector<T>;
template <class T> std::vector<T> irange(T end);
template <class T, class U> std::vector<U> irange(T begin, U end);
template <class... Parts> std::string str(const Parts &...) { return {}; }
struct Error : std::exception {
  Error SMEM_ANY_ARGUMENTS;
};
struct TypeError : Error {
  using Error::Error;
};
struct ValueError : Error {
  using Error::Error;
};
struct IndexError : Error {
  using Error::Error;
};

struct Scalar {
  Scalar() {}
  template <class T, class = std::enable_if_t<std::is_convertible_v<T, double>>> Scalar(T) {}
  template <class T> T to() const;
  bool toBool() const;
  int toInt() const;
  int64_t toLong() const;
  float toFloat() const;
  double toDouble() const;
};

enum class DeviceType : int8_t { CPU, CUDA, Meta };
enum class Layout : int8_t { Strided, Sparse };
enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA, kMeta = DeviceType::Meta;
constexpr Layout kStrided = Layout::Strided, kSparse = Layout::Sparse;
using DeviceIndex = int8_t;

struct Device {
  Device(DeviceType, DeviceIndex = -1);
  Device(const std::string &);
  DeviceType type() const;
  DeviceIndex index() const;
  bool is_cuda() const, is_cpu() const, is_meta() const, has_index() const;
  bool operator==(const Device &) const, operator!=(const Device &) const;
  std::string str() const;
};

/// What `Tensor::dtype` gives. It keeps its type, so that comparing it guards a launch.
struct TypeMeta {
  ScalarType type;
  constexpr operator ScalarType() const { return type; }
  constexpr ScalarType toScalarType() const { return type; }
  constexpr size_t itemsize() const { return elementSize(type); }
  std::string_view name() const;
};
constexpr ScalarType typeMetaToScalarType(TypeMeta meta) { return meta.type; }

struct TensorOptions {
  TensorOptions();
  TensorOptions(ScalarType);
  TensorOptions(TypeMeta);
  TensorOptions(Device);
  TensorOptions(DeviceType);
  TypeMeta dtype() const;
  Device device() const;
  template <class T> TensorOptions dtype() const;
  TensorOptions dtype(standin::Any) const, device(standin::Any, int = -1) const,
      layout(Layout) const, requires_grad(bool) const, pinned_memory(bool) const,
      memory_format(standin::Any) const;
};
TensorOptions dtype(standin::Any), device(standin::Any), requires_grad(bool = true);

struct DeviceGuard {
  explicit DeviceGuard(standin::Any = {});
  void set_device(Device), set_index(DeviceIndex), reset_device(Device);
};
using OptionalDeviceGuard = DeviceGuard;

namespace cuda {
struct CUDAStream {
  operator cudaStream_t() const;
  cudaStream_t stream() const;
  DeviceIndex device_index() const;
  void synchronize() const;
};
using CUDAGuard = DeviceGuard;
using OptionalCUDAGuard = DeviceGuard;
using CUDAStreamGuard = DeviceGuard;
using OptionalCUDAStreamGuard = DeviceGuard;
CUDAStream getCurrentCUDAStream(DeviceIndex = -1), getDefaultCUDAStream(DeviceIndex = -1),
    getStreamFromPool(bool = false, DeviceIndex = -1),
    getStreamFromExternal(cudaStream_t, DeviceIndex);
void setCurrentCUDAStream(CUDAStream), set_device(DeviceIndex), device_synchronize();
DeviceIndex current_device(), device_count();
cudaError_t GetDevice(DeviceIndex *), SetDevice(DeviceIndex), MaybeSetDevice(DeviceIndex);

namespace CUDACachingAllocator {
void *raw_alloc(size_t), *raw_alloc_with_stream(size_t, cudaStream_t), raw_delete(void *),
    emptyCache();
}
} // namespace cuda

} // namespace c10

namespace caffe2 {
using c10::TypeMeta;
}

namespace at::cuda {
using namespace c10::cuda;
cudaDeviceProp *getCurrentDeviceProperties(), *getDeviceProperties(DeviceIndex);
inline int warp_size() { return C10_WARP_SIZE; }
} // namespace at::cuda
