// Which unordered stores are races, and which check names them.
// RUN: %check %s -- -DFAULT
// RUN: %silent %s -- -UFAULT

// Setting a flag atomically in one place and plainly in another stores one value.
__global__ void flag(int *out) {
  __shared__ int any;
  if (threadIdx.x == 0)
    any = 0;
  __syncthreads();
  if (threadIdx.x < 32)
    atomicExch(&any, 1);
  else
#ifdef FAULT
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
    any = 2;
#else
    any = 1;
#endif
  __syncthreads();
  out[threadIdx.x] = any;
}

// All lanes store their warp's sum. That is no lost update, though they have read the slot before.
__global__ void sums(const int *in, int *out) {
  __shared__ int partial[2];
  for (int round = 0; round < 3; ++round) {
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
    partial[threadIdx.x / 32] = __shfl_sync(~0u, in[round * 64 + threadIdx.x], 0);
    __syncthreads();
    out[round * 64 + threadIdx.x] = partial[0] + partial[1];
#ifndef FAULT
    __syncthreads();
#endif
  }
}

// Input gives both places, and may be a permutation. Clearing the array first needs a barrier.
__global__ void scatter(const int *places, int *out) {
  __shared__ int merged[128];
  merged[threadIdx.x] = merged[64 + threadIdx.x] = 0;
#ifndef FAULT
  __syncthreads();
#endif
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
  merged[places[threadIdx.x] % 128] = 1;
  merged[places[64 + threadIdx.x] % 128] = 2;
  __syncthreads();
  out[threadIdx.x] = merged[threadIdx.x] + merged[64 + threadIdx.x];
}

// Rows of counters collide only if the input is out of range.
__global__ void counters(const int *bins, int *out) {
  __shared__ int counts[512];
  for (int bin = 0; bin < 8; ++bin)
    counts[threadIdx.x * 8 + bin] = 0;
  __syncthreads();
#ifdef FAULT
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-write-race]
  ++counts[bins[threadIdx.x]];
#else
  ++counts[threadIdx.x * 8 + bins[threadIdx.x]];
#endif
  __syncthreads();
  out[threadIdx.x] = counts[threadIdx.x];
}

void launch(int *in, int *out) {
  flag<<<1, 64>>>(out);
  sums<<<1, 64>>>(in, out);
  scatter<<<1, 64>>>(in, out);
  counters<<<1, 64>>>(in, out);
}

// Made-up input happens to give the value that the slots are cleared to.
__global__ void votes(const int *in, int *out) {
  __shared__ int all[2];
  if (threadIdx.x < 2)
    all[threadIdx.x] = 0;
#ifndef FAULT
  __syncthreads();
#endif
  if (threadIdx.x == 32)
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
    all[1] = in[0] == 123456;
  __syncthreads();
  out[threadIdx.x] = all[1];
}
void launchVotes(int *in, int *out) { votes<<<1, 64>>>(in, out); }

// With no rounds the sum is still zero, like the cleared slot. That clears no race.
__global__ void maxima(const int *in, int *out, int rounds) {
  __shared__ int best[2];
  int sums[2] = {};
  for (int round = 0; round < rounds; ++round)
    sums[round % 2] += in[round] + 1;
  if (threadIdx.x < 2)
    best[threadIdx.x] = 0;
#ifndef FAULT
  __syncthreads();
#endif
  if (threadIdx.x == 32)
    // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
    best[1] = sums[0];
  __syncthreads();
  out[threadIdx.x] = best[1];
}
void launchMaxima(int *in, int *out, int rounds) { maxima<<<1, 64>>>(in, out, rounds); }

// The clearing store is remembered through more atomics than a word's history holds.
__global__ void tallies(int *out) {
  __shared__ int total;
  if (threadIdx.x == 0)
    total = 0;
#ifndef FAULT
  __syncthreads();
#endif
#define ADD atomicAdd(&total, 1);
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
  ADD ADD ADD ADD ADD ADD
  __syncthreads();
  out[threadIdx.x] = total;
}
void launchTallies(int *out) { tallies<<<1, 64>>>(out); }
