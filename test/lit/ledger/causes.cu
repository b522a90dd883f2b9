// A finding hides only what its own repair would mend, whether it is suppressed or not.
// RUN: %check %s -- -DFAULT=1
// RUN: %silent %s -- -DFAULT=0

#define SYNC() if (!FAULT) __syncthreads()

__global__ void suppressed(float *data) {
  __shared__ float first[128], second[128];
  first[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = first[127 - threadIdx.x]; // NOLINT
  second[threadIdx.x] = data[threadIdx.x + 999];
  SYNC();
  // CHECK: :[[@LINE+1]]:{{.*}}'second{{.*}}[smem-missing-sync]
  data[threadIdx.x + 512] = second[threadIdx.x ^ 64];
}

__global__ void overrunAndRace(float *data) {
  __shared__ float small[FAULT ? 64 : 128], staged[128];
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-out-of-bounds]
  small[threadIdx.x] = staged[threadIdx.x] = data[threadIdx.x];
  SYNC();
  // CHECK: :[[@LINE+1]]:{{.*}}'staged{{.*}}[smem-missing-sync]
  data[threadIdx.x] = staged[127 - threadIdx.x] + small[threadIdx.x];
}

#define EXCUSED(s) s[127 - threadIdx.x] // NOLINT(smem-missing-sync)
#define MIRRORED(s) s[127 - threadIdx.x]
__global__ void inMacros(float *data) {
  __shared__ float first[128], second[128];
  first[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = EXCUSED(first);
  second[threadIdx.x] = data[threadIdx.x + 999];
  SYNC();
  // CHECK: :[[@LINE+1]]:{{.*}}'second{{.*}}[smem-missing-sync]
  data[threadIdx.x + 512] = MIRRORED(second);
}

__global__ void plain(float *data) { data[threadIdx.x] = 0; }

void launch(float *data) {
  suppressed<<<1, 128>>>(data);
  overrunAndRace<<<1, 128>>>(data);
  inMacros<<<1, 128>>>(data);
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-limit]
  plain<<<1, 128, FAULT ? 65536 : 1024>>>(data);
}
