// Stands for a library: a generic entry, and helpers that the user's code calls.
#pragma once

template <class Operator> __global__ void entry(int *data) {
  extern __shared__ char raw[];
  Operator()(data, raw);
}

template <class Element> __global__ void unused(Element *data) {
  __shared__ Element tile[8];
  data[threadIdx.x] = tile[threadIdx.x];
}

__device__ inline int get(const int *from) { return *from; }
