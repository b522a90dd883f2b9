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

// Clang's own attribute rejects declarations that nvcc accepts; see SharedAttribute.h.
#if __has_attribute(smem_tidy_shared)
#undef __shared__
#define __shared__ __attribute__((smem_tidy_shared))
#endif

#include "Macros.h"

#include "HostMath.h"
#include "Intrinsics.h"
#include "Libraries.h"
#include "Placeholders.h"
