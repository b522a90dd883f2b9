// Stands in for torch/ and pybind11/: the `torch` namespace and the binding of operators.
#pragma once

#include "ATen.h"

namespace c10 {
using IValue = standin::Any;
template <class T> using intrusive_ptr = std::shared_ptr<T>;
template <class T, class... Arguments> intrusive_ptr<T> make_intrusive(Arguments &&...) {
  return {};
}

namespace standin {
/// A module, a library or a class that is being bound. Naming a function template in a binding
/// instantiates it, and with it the kernels that it launches.
template <class... Classes> struct Binder {
  Binder SMEM_ANY_ARGUMENTS;
  template <class... Parts> Binder &def(Parts &&...) { return *this; }
  template <class... Parts> Binder &impl(Parts &&...) { return *this; }
  Binder &def_static SMEM_ANY_ARGUMENTS, &def_pickle SMEM_ANY_ARGUMENTS,
      &def_readwrite SMEM_ANY_ARGUMENTS, &def_readonly SMEM_ANY_ARGUMENTS,
      &def_property SMEM_ANY_ARGUMENTS, &def_submodule SMEM_ANY_ARGUMENTS,
      &value SMEM_ANY_ARGUMENTS, &export_values(), &attr(Any), &doc(), &operator=(const char *),
                                                                       &operator=(double);
  template <class Class> Binder<Class> class_(Any) { return {}; }
};
} // namespace standin
} // namespace c10

namespace pybind11 {
using module = c10::standin::Binder<>;
using module_ = module;
template <class... Classes> using class_ = c10::standin::Binder<Classes...>;
template <class Enum> using enum_ = class_<Enum>;
template <class...> struct init {};
template <class...> struct call_guard {};
struct gil_scoped_release {};
struct none {};
struct arg {
  explicit arg(const char *);
  template <class T> arg &operator=(const T &) { return *this; }
};
} // namespace pybind11
namespace py = pybind11;

namespace torch {
using namespace at;
using pybind11::class_;
using pybind11::init;
using Dtype = ScalarType;
using Library = standin::Binder<>;
struct CustomClassHolder {};

constexpr Dtype kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt, kInt64 = kLong,
                kFloat16 = kHalf, kFloat32 = kFloat, kFloat64 = kDouble, kU8 = kByte, kI8 = kChar,
                kI16 = kShort, kI32 = kInt, kI64 = kLong, kF16 = kHalf, kF32 = kFloat,
                kF64 = kDouble;

namespace cuda {
bool is_available();
void synchronize(int64_t device = -1);
} // namespace cuda
} // namespace torch

#define SMEM_BINDINGS(binder)                                                                      \
  void C10_CONCATENATE(bindings_, __COUNTER__)(::c10::standin::Binder<> & binder)
#define PYBIND11_MODULE(name, binder) SMEM_BINDINGS(binder)
#define TORCH_LIBRARY(name, binder) SMEM_BINDINGS(binder)
#define TORCH_LIBRARY_FRAGMENT(name, binder) SMEM_BINDINGS(binder)
#define TORCH_LIBRARY_IMPL(name, key, binder) SMEM_BINDINGS(binder)
#define TORCH_FN(...) (__VA_ARGS__)
#define TORCH_SELECTIVE_NAME(name) name
#define TORCH_SELECTIVE_SCHEMA(schema) schema
