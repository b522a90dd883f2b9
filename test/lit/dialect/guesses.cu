// A template that nothing instantiates is run with recovered or guessed arguments.
// RUN: %statuses %s -- -DSYNC= | FileCheck %s --check-prefixes=CHECK,RACE --implicit-check-not=finding
// RUN: %statuses %s -- '-DSYNC=__syncwarp()' | FileCheck %s --implicit-check-not=finding

#define EXCHANGE(Type, Count) \
  __shared__ Type s[Count]; \
  s[threadIdx.x] = out[threadIdx.x]; \
  SYNC; \
  out[threadIdx.x] = s[threadIdx.x ^ 1]

// RACE: finding guesses.cu:[[@LINE+1]] smem-warp-sync
template <class T, int N> __global__ void scalar(T *out) { EXCHANGE(T, N); }

template <int Rows, int Lanes> __global__ void constrained(float *out) {
  static_assert(Lanes == 8);
  static_assert(Rows % 128 == 0);
  // RACE: finding guesses.cu:[[@LINE+1]] smem-warp-sync
  EXCHANGE(float, Rows);
}

enum class Mode { Direct, Staged };
template <bool Skip, Mode Chosen> __global__ void flags(float *out) {
  if constexpr (!Skip && Chosen == Mode::Staged) {
    // RACE: finding guesses.cu:[[@LINE+1]] smem-warp-sync
    EXCHANGE(float, 64);
  }
}

template <class T, int Count> struct Traits {
  using Element = T;
  static constexpr int Threads = Count * 2;
};
template <class Config> __global__ void traits(typename Config::Element *out) {
  // RACE: finding guesses.cu:[[@LINE+1]] smem-warp-sync
  EXCHANGE(typename Config::Element, Config::Threads);
}

template <class T, int N> __global__ void dispatched(T *out) {
  static_assert(N == 96);
  // RACE: finding guesses.cu:[[@LINE+1]] smem-warp-sync
  EXCHANGE(T, N);
}
#define LAUNCH() dispatched<scalar_t, 96><<<1, 96>>>(out.data<scalar_t>())
void brokenHost(Tensor out) { DISPATCH(out.type(), [&] { LAUNCH(); }); }

// RACE: finding guesses.cu:[[@LINE+1]] smem-warp-sync
template <int N> __global__ void launched(float *out) { EXCHANGE(float, N); }
template <int Warps> void launcher(float *out) { launched<Warps * 4><<<1, Warps * 4>>>(out); }

template <class Unseen> __global__ void hopeless(float *out) { EXCHANGE(float, Unseen::Extent); }

template <class T> __global__ void elementwise(T *out) { out[threadIdx.x] = T::nothing(); }

// CHECK: kernel scalar checked
// CHECK: kernel constrained checked
// CHECK: kernel flags checked
// CHECK: kernel traits checked
// CHECK: kernel dispatched checked
// CHECK: kernel launched checked
// CHECK: kernel hopeless uninstantiated: nothing in this file instantiates it
// CHECK: plain elementwise
