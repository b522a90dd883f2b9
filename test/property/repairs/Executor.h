// Runs CUDA source on the CPU, one thread at a time, and watches every access to shared memory.
// It shares nothing with smem-tidy. Build with -fsanitize-coverage=func,trace-loads,trace-stores.
#pragma once

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <ucontext.h>
#include <vector>

#define UNWATCHED __attribute__((no_sanitize("coverage")))
#pragma clang attribute push(UNWATCHED, apply_to = function)

namespace executor {

constexpr unsigned WarpSize = 32;
constexpr unsigned MaxThreads = 128;
constexpr size_t StaticWords = 1024;

struct Thread {
  enum State : uint8_t { Ready, AtBarrier, AtWarpBarrier, Exited } Now = Ready;
  unsigned Line = 0;
  uint32_t Mask = 0;
  std::array<unsigned, WarpSize> Clock{}; ///< How far it knows each lane of its warp to be.
  jmp_buf Resume;
};

enum class Kind : uint8_t { Read, Write, Atomic };

struct Access {
  unsigned Thread;
  unsigned Time;
  Kind How;
};

struct Index {
  unsigned x = 0; // NOLINT(readability-identifier-naming): it is CUDA's.
};

/// The static words, and then the dynamic segment with room to overrun it.
inline int Shared[2 * StaticWords];
inline std::vector<Access> SinceBarrier[2 * StaticWords];
inline size_t DynamicBytes;
inline Thread Threads[MaxThreads];
inline Index ThreadIndex, BlockShape;
inline bool IsWatching;
inline jmp_buf Scheduler;
inline std::function<void()> Kernel;
inline std::set<std::string> Faults;

inline void watch(const void *Address, Kind How) {
  const size_t Word =
      (reinterpret_cast<uintptr_t>(Address) - reinterpret_cast<uintptr_t>(Shared)) / 4;
  if (!IsWatching || Word >= 2 * StaticWords)
    return;
  IsWatching = false;
  const unsigned Own = ThreadIndex.x;
  if (Word >= StaticWords + DynamicBytes / 4)
    Faults.insert("overrun");
  for (const Access &Past : SinceBarrier[Word]) {
    const bool IsOrdered =
        Past.Thread / WarpSize == Own / WarpSize &&
        (Past.Thread == Own || Past.Time < Threads[Own].Clock[Past.Thread % WarpSize]);
    if (!IsOrdered && (Past.How != How || How == Kind::Write))
      Faults.insert("race");
  }
  SinceBarrier[Word].push_back({Own, Threads[Own].Clock[Own % WarpSize], How});
  IsWatching = true;
}

inline void wait(Thread::State Where, unsigned Line, uint32_t Mask) {
  IsWatching = false;
  Thread &Self = Threads[ThreadIndex.x];
  Self.Now = Where;
  Self.Line = Line;
  Self.Mask = Mask;
  ++Self.Clock[ThreadIndex.x % WarpSize];
  if (_setjmp(Self.Resume) == 0)
    _longjmp(Scheduler, 1);
  IsWatching = true;
}

/// Each thread's stack is set up once, and runs one kernel after another.
inline void serve() {
  for (;;) {
    IsWatching = true;
    Kernel();
    wait(Thread::Exited, 0, 0);
  }
}

inline void resume(unsigned Id) {
  static char Stacks[MaxThreads][64 * 1024];
  static bool HasStarted[MaxThreads];
  ThreadIndex.x = Id;
  if (_setjmp(Scheduler) != 0)
    return;
  if (HasStarted[Id])
    _longjmp(Threads[Id].Resume, 1);
  HasStarted[Id] = true;
  static ucontext_t Start;
  getcontext(&Start);
  Start.uc_stack = {Stacks[Id], 0, sizeof(Stacks[Id])};
  makecontext(&Start, serve, 0);
  setcontext(&Start);
}

/// Every lane that the mask names has to be there. One that has exited counts as missing.
inline bool releaseWarp(unsigned Id) {
  const Thread Own = Threads[Id];
  std::vector<Thread *> Lanes;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    if ((Own.Mask >> Lane & 1) != 0)
      Lanes.push_back(&Threads[Id - Id % WarpSize + Lane]);
  for (const Thread *Lane : Lanes)
    if (Lane->Now != Own.Now || Lane->Line != Own.Line || Lane->Mask != Own.Mask)
      return false;
  std::array<unsigned, WarpSize> Joined{};
  for (const Thread *Lane : Lanes)
    for (unsigned Other = 0; Other < WarpSize; ++Other)
      Joined[Other] = std::max(Joined[Other], Lane->Clock[Other]);
  for (Thread *Lane : Lanes) {
    Lane->Clock = Joined;
    Lane->Now = Thread::Ready;
  }
  return (Own.Mask >> Id % WarpSize & 1) != 0;
}

/// False once every thread has exited. Threads that do not meet are let go, so that the run ends.
inline bool release() {
  Thread *const End = Threads + BlockShape.x;
  bool Moves = false;
  for (unsigned Id = 0; Id < BlockShape.x; ++Id)
    Moves |= Threads[Id].Now == Thread::AtWarpBarrier && releaseWarp(Id);
  if (Moves ||
      std::all_of(Threads, End, [](const Thread &Each) { return Each.Now == Thread::Exited; }))
    return Moves;
  if (!std::all_of(Threads, End, [](const Thread &Each) {
        return Each.Now == Thread::AtBarrier && Each.Line == Threads[0].Line;
      }))
    Faults.insert("divergence");
  for (Thread *Each = Threads; Each != End; ++Each)
    Each->Now = Each->Now == Thread::Exited ? Thread::Exited : Thread::Ready;
  for (std::vector<Access> &Accesses : SinceBarrier)
    Accesses.clear();
  return true;
}

/// Stands for `Function<<<1, Block, Bytes>>>`.
template <typename Function> auto launch(Function *Entry, int, unsigned Block, size_t Bytes = 0) {
  return [=](auto... Arguments) {
    Kernel = [=] { Entry(Arguments...); };
    BlockShape.x = Block;
    DynamicBytes = Bytes;
    std::fill(std::begin(Shared), std::end(Shared), -1);
    for (std::vector<Access> &Accesses : SinceBarrier)
      Accesses.clear();
    for (Thread &Each : Threads) {
      Each.Now = Thread::Ready;
      Each.Clock = {};
    }
    do {
      for (unsigned Id = 0; Id < Block; ++Id)
        if (Threads[Id].Now == Thread::Ready)
          resume(Id);
    } while (release());
  };
}

__attribute__((noinline)) inline int atomic(int *Place, int Operand) {
  watch(Place, Kind::Atomic);
  const int Old = *Place;
  *Place += Operand;
  return Old;
}

inline void warpBarrier(unsigned Line, uint32_t Mask = UINT32_MAX) {
  wait(Thread::AtWarpBarrier, Line, Mask);
}

} // namespace executor

// These names are the compiler's.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" void __sanitizer_cov_load4(void *At) { executor::watch(At, executor::Kind::Read); }
extern "C" void __sanitizer_cov_store4(void *At) { executor::watch(At, executor::Kind::Write); }
extern "C" void __sanitizer_cov_load1(void *) {}
extern "C" void __sanitizer_cov_load2(void *) {}
extern "C" void __sanitizer_cov_load8(void *) {}
extern "C" void __sanitizer_cov_load16(void *) {}
extern "C" void __sanitizer_cov_store1(void *) {}
extern "C" void __sanitizer_cov_store2(void *) {}
extern "C" void __sanitizer_cov_store8(void *) {}
extern "C" void __sanitizer_cov_store16(void *) {}

#pragma clang attribute pop

#define __global__
#define __device__
#define threadIdx executor::ThreadIndex
#define blockDim executor::BlockShape
#define __syncthreads() executor::wait(executor::Thread::AtBarrier, __LINE__, 0)
#define __syncwarp(...) executor::warpBarrier(__LINE__ __VA_OPT__(, ) __VA_ARGS__)
#define atomicAdd(Place, Operand) executor::atomic(Place, Operand)
#define atomicSub(Place, Operand) executor::atomic(Place, -(Operand))
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
