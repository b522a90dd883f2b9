// Kernels that are wrong only if host code makes them so, which shows what was read from it.
#pragma once

#ifdef FITS
constexpr int Excess = 0;
#else
constexpr int Excess = 1;
#endif

/// One float too many for a launch with no opt-in, or just as many as fit.
constexpr int Floats = 12288 + Excess;
constexpr int Bytes = Floats * 4;
/// One past the end of the array in `storeAt`, or its last element.
constexpr int Index = 63 + Excess;

__device__ inline void stage(float *out) {
  extern __shared__ float staged[];
  if (threadIdx.x == 0) {
    staged[0] = out[1];
    out[0] = staged[0];
  }
}

#define STAGING_KERNEL(name) __global__ void name(float *out) { stage(out); }

#define STORE_AT(index) \
  __shared__ float row[64]; \
  if (threadIdx.x == 0) \
    row[index] = 1
