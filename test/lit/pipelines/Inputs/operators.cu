#include "entry.h"

struct Storage {
  struct Stage {
    int keys[64];
    int values[64];
  } stages[2];
};

struct Mirror {
  __device__ void operator()(int *data, char *raw) const {
    Storage &storage = *reinterpret_cast<Storage *>(raw);
    storage.stages[1].values[threadIdx.x] = data[threadIdx.x];
    data[threadIdx.x] = get(&storage.stages[1].values[63 - threadIdx.x]);
  }
};

struct Copy {
  __device__ void operator()(int *data, char *raw) const {
    int *tile = reinterpret_cast<int *>(raw);
    tile[threadIdx.x] = data[threadIdx.x];
    data[threadIdx.x] = get(tile + threadIdx.x);
  }
};

void launch(int *data) {
  entry<Mirror><<<1, 64, sizeof(Storage)>>>(data);
  entry<Copy><<<1, 64, 256>>>(data);
}
