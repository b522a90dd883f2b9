// What a simulated register holds, and the address space that pointers live in.
#pragma once

#include <cstdint>

namespace smem {

/// What a value rests on. Operations pass on the union of their operands' bits.
using Taints = uint32_t;

namespace taint {
constexpr Taints Data = 1U << 0;    ///< Input that we made up.
constexpr Taints Masked = 1U << 1;  ///< Input whose range a mask or a modulus establishes.
constexpr Taints Guess = 1U << 2;   ///< A scalar that the source leaves open.
constexpr Taints Opaque = 1U << 3;  ///< The result of something that is not modelled.
constexpr Taints Garbage = 1U << 4; ///< Shared bytes that no thread wrote.
constexpr Taints Loaded = 1U << 5;  ///< It has been through shared memory, so a race may spoil it.
/// Only of control: input is compared with an index, and so may be what keeps that in range.
constexpr Taints DataBound = 1U << 6;
constexpr Taints Block = 1U << 7;    ///< `blockIdx`.
constexpr Taints Thread = 1U << 8;   ///< `threadIdx`.
constexpr Taints Shape = 1U << 9;    ///< A block shape that is a guess.
constexpr Taints Hashed = 1U << 10;  ///< A stand-in for arithmetic on input, as by a tensor core.
constexpr Taints Sliced = 1U << 11;  ///< Not computed, since nothing needs it.
constexpr Taints Reached = 1U << 12; ///< Only in the record of branches: the branch ran.

constexpr Taints Watched = 1U << 13; ///< It comes from the read that `RunSpec::Watched` names.
/// Only in the record of branches: it kept a loop going that had been round before.
constexpr Taints Repeated = 1U << 14;

/// Each of the upper bits stands for one place that read garbage.
constexpr unsigned FirstGarbageBit = 16;
constexpr unsigned GarbageBits = 16;
constexpr Taints GarbageSources = ~Taints{0} << FirstGarbageBit;

constexpr Taints Input = Data | Masked;
/// A branch on one of these could go the other way in the real program.
constexpr Taints Uncertain = Input | Guess | Opaque | Garbage | Loaded | DataBound | GarbageSources;

/// Nothing may be concluded from such a value. What is opaque but made from input is just input.
constexpr bool isSuspect(Taints Taint) {
  return (Taint & (Garbage | Sliced)) != 0 || ((Taint & Opaque) != 0 && (Taint & Input) == 0);
}
} // namespace taint

/// Which variable or carved partition a pointer comes from; zero for none.
using OriginId = uint32_t;

/// Integers are kept zero-extended, and floats as their bits.
struct Value {
  uint64_t Bits = 0;
  Taints Taint = 0;
  OriginId Origin = 0;
};

/// One flat space serves every kind of pointer. Shared addresses fit in 32 bits, as PTX needs,
/// and hold the rank of their block in the cluster above the offset, as on the hardware.
namespace address {
constexpr uint64_t Reserved = 0x3000'0000; ///< The runtime's own scratch in shared memory.
constexpr uint64_t Shared = 0x4000'0000;
constexpr unsigned RankShift = 24;
constexpr uint64_t OffsetMask = (uint64_t{1} << RankShift) - 1;
constexpr unsigned MaxRanks = 16;
constexpr uint64_t Local = uint64_t{1} << 44;
constexpr uint64_t Table = uint64_t{2} << 44; ///< Global variables with known contents.
constexpr uint64_t Global = uint64_t{4} << 44;
constexpr unsigned BufferShift = 36; ///< Each global buffer has this many bits to itself.

constexpr uint64_t ofShared(unsigned Rank, uint64_t Offset) {
  return Shared + (uint64_t{Rank} << RankShift) + Offset;
}
constexpr bool isShared(uint64_t Address) {
  return Address - Shared < (uint64_t{MaxRanks} << RankShift);
}
constexpr unsigned rankOf(uint64_t Address) { return (Address - Shared) >> RankShift; }
constexpr uint64_t ofBuffer(uint64_t Index) { return Global + (Index << BufferShift); }
} // namespace address

constexpr unsigned WarpSize = 32;

/// A well-mixed function of its arguments, the same on every machine.
constexpr uint64_t mix(uint64_t Seed, uint64_t Bits) {
  uint64_t Mixed = (Seed ^ Bits) * 0x9E37'79B9'7F4A'7C15 + Seed;
  Mixed = (Mixed ^ (Mixed >> 31)) * 0xBF58'476D'1CE4'E5B9;
  return Mixed ^ (Mixed >> 29);
}

} // namespace smem
