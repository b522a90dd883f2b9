// What nvcc declares in every file and Clang does not.
#pragma once
#pragma clang system_header

#include <assert.h>
#include <cmath>
#include <ctype.h>
#include <math.h>
#include <new>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

// Only for a file that does not compile without them; see MissingFlags.cpp.
#ifdef __SMEM_TIDY_COMMON_HEADERS__
#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <limits>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>
#endif

// Clang's own attribute rejects declarations that nvcc accepts; see SharedAttribute.h.
#if __has_attribute(smem_tidy_shared)
#undef __shared__
#define __shared__ __attribute__((smem_tidy_shared))
#endif

// See TokenMends.cpp.
template <class _Object> using __smem_tidy_class_of = __remove_reference_t(_Object);

#include "Macros.h"

#include "HostMath.h"
#include "Intrinsics.h"
#include "Libraries.h"
#include "Placeholders.h"
