// The warp's match functions. Clang's <__clang_cuda_intrinsics.h> includes them by this name.
#pragma once

template <class T> __device__ unsigned __match_any_sync(unsigned mask, T value) {
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return sizeof value > 4 ? __match64_any_sync(mask, bits) : __match32_any_sync(mask, bits);
}

template <class T> __device__ unsigned __match_all_sync(unsigned mask, T value, int *same) {
  *same = __match_any_sync(mask, value) == mask;
  return *same ? mask : 0;
}
