// The host side of the programs in this folder, which also run on a GPU.
#pragma once

#include <cstdio>

constexpr int Elements = 4096;

/// Element i holds i.
inline int *input() {
  static int host[Elements];
  for (int i = 0; i < Elements; ++i)
    host[i] = i;
  int *device = nullptr;
  cudaMalloc(&device, sizeof host);
  cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
  return device;
}

template <class Expected> int compare(const int *device, int count, Expected expected) {
  static int host[Elements];
  if (cudaGetLastError() != cudaSuccess ||
      cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost) != cudaSuccess)
    return 2;
  for (int i = 0; i < count; ++i)
    if (host[i] != expected(i))
      return 1;
  return 0;
}

__device__ inline unsigned sharedAddress(const void *pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}
