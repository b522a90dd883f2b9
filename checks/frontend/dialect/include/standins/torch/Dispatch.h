// The AT_DISPATCH macros. Like the real ones, they compile their lambda once for each type.
#pragma once

#include "Scalars.h"

#define AT_DISPATCH_SWITCH(type, name, ...)                                                        \
  [&] {                                                                                            \
    switch (static_cast<::c10::ScalarType>(type)) {                                                \
      __VA_ARGS__                                                                                  \
    default:                                                                                       \
      ::c10::standin::fail();                                                                      \
    }                                                                                              \
  }()
#define AT_PRIVATE_CASE_TYPE_USING_HINT(type, alias, ...)                                          \
  case type: {                                                                                     \
    using alias = ::c10::impl::ScalarTypeToCPPTypeT<type>;                                         \
    return __VA_ARGS__();                                                                          \
  }
#define AT_DISPATCH_CASE(type, ...) AT_PRIVATE_CASE_TYPE_USING_HINT(type, scalar_t, __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(type, name, ...)                                                   \
  AT_DISPATCH_SWITCH(type, name,                                                                   \
                     AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kInt, index_t, __VA_ARGS__)            \
                         AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kLong, index_t, __VA_ARGS__))

// clang-format off: one row for each macro.
#define SMEM_CASES1(a, ...) AT_DISPATCH_CASE(a, __VA_ARGS__)
#define SMEM_CASES2(a, b, ...) SMEM_CASES1(a, __VA_ARGS__) SMEM_CASES1(b, __VA_ARGS__)
#define SMEM_CASES3(a, b, c, ...) SMEM_CASES2(a, b, __VA_ARGS__) SMEM_CASES1(c, __VA_ARGS__)
#define SMEM_CASES4(a, b, c, d, ...) SMEM_CASES2(a, b, __VA_ARGS__) SMEM_CASES2(c, d, __VA_ARGS__)

#define AT_DISPATCH_CASE_FLOATING_TYPES(...) SMEM_CASES2(::c10::kDouble, ::c10::kFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...) SMEM_CASES2(::c10::kHalf, ::c10::kBFloat16, __VA_ARGS__)
#define AT_DISPATCH_CASE_COMPLEX_TYPES(...) SMEM_CASES2(::c10::kComplexDouble, ::c10::kComplexFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...) SMEM_CASES2(::c10::kByte, ::c10::kChar, __VA_ARGS__) SMEM_CASES3(::c10::kInt, ::c10::kLong, ::c10::kShort, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES_AND_HALF(...) AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) SMEM_CASES1(::c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES(...) AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...) AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX(...) AT_DISPATCH_CASE_ALL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)

#define SMEM_DISPATCH0(set, type, name, ...) AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##set(__VA_ARGS__))
#define SMEM_DISPATCH1(set, a, type, name, ...) AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##set(__VA_ARGS__) SMEM_CASES1(a, __VA_ARGS__))
#define SMEM_DISPATCH2(set, a, b, type, name, ...) AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##set(__VA_ARGS__) SMEM_CASES2(a, b, __VA_ARGS__))
#define SMEM_DISPATCH3(set, a, b, c, type, name, ...) AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##set(__VA_ARGS__) SMEM_CASES3(a, b, c, __VA_ARGS__))
#define SMEM_DISPATCH4(set, a, b, c, d, type, name, ...) AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##set(__VA_ARGS__) SMEM_CASES4(a, b, c, d, __VA_ARGS__))

#define AT_DISPATCH_REDUCED_FLOATING_TYPES(...) SMEM_DISPATCH0(REDUCED_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...) SMEM_DISPATCH0(FLOATING_TYPES_AND_HALF, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES(...) SMEM_DISPATCH0(COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES_AND(...) SMEM_DISPATCH1(COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...) SMEM_DISPATCH0(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(...) SMEM_DISPATCH1(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES(...) SMEM_DISPATCH0(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(...) SMEM_DISPATCH1(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(...) SMEM_DISPATCH2(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(...) SMEM_DISPATCH3(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND4(...) SMEM_DISPATCH4(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES(...) SMEM_DISPATCH0(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1(...) SMEM_DISPATCH1(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2(...) SMEM_DISPATCH2(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND3(...) SMEM_DISPATCH3(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(...) SMEM_DISPATCH0(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(...) SMEM_DISPATCH1(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(...) SMEM_DISPATCH2(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(...) SMEM_DISPATCH3(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX(...) SMEM_DISPATCH0(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND(...) SMEM_DISPATCH1(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2(...) SMEM_DISPATCH2(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3(...) SMEM_DISPATCH3(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND4(...) SMEM_DISPATCH4(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
// clang-format on
