// What nvcc declares in every file and Clang does not.
#pragma once
#pragma clang system_header

#include <assert.h>

// Clang's own attribute rejects declarations that nvcc accepts; see SharedAttribute.cpp.
#if __has_attribute(smem_tidy_shared)
#undef __shared__
#define __shared__ __attribute__((smem_tidy_shared))
#endif
