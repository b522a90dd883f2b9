// Each launch that passes bytes gets a run, even in an instantiation that is beyond the limit.
// RUN: %statuses %s -- -DBYTES=2048 | FileCheck %s --check-prefixes=CHECK,SHORT --implicit-check-not=finding
// RUN: %statuses %s -- -DBYTES=4096 | FileCheck %s --implicit-check-not=finding

// CHECK-DAG: kernel scramble partial: only {{[0-9]+}} of its 17 instantiations were run
template <int Rounds> __global__ void scramble(unsigned *out) {
  extern __shared__ unsigned staged[];
  unsigned mixed = threadIdx.x;
  for (int round = 0; round * round < Rounds * Rounds; ++round)
    mixed = mixed * mixed + 1;
  staged[threadIdx.x] = 0;
  __syncthreads();
  out[threadIdx.x] = staged[mixed % 1024];
}

template <int Extra> void launchUpTo(unsigned *out) {
  if constexpr (Extra == 7)
    // SHORT-DAG: finding reserve.cu:[[@LINE+1]] smem-launch-size
    scramble<3000 + Extra><<<1, 1024, BYTES>>>(out);
  else
    scramble<3000 + Extra><<<1, 1024, 4096>>>(out);
  if constexpr (Extra > 0) launchUpTo<Extra - 1>(out);
}

void launch(unsigned *out) { launchUpTo<16>(out); }
