// What a simulated register holds, and the address space that pointers live in.
#pragma once

#include "checks/model/Basis.h"
#include "checks/model/Kernel.h"

namespace smem {

/// A set of reads whose values are followed to their uses, one bit for each.
using Labels = uint16_t;

namespace label {
constexpr Labels Watched = 1; ///< The read that `RunSettings::Watched` names.
constexpr Labels Garbage = static_cast<Labels>(~Watched); ///< The sites that read unwritten bytes.
constexpr unsigned Count = 16;
} // namespace label

/// A value's basis and its labels, packed so that one instruction passes both on.
using Taints = uint32_t;

constexpr Taints taintOf(Labels Reads) { return Taints{Reads} << 16; }
constexpr Labels labelsOf(Taints Taint) { return Taint >> 16; }
constexpr Basis basisOf(Taints Taint) { return static_cast<Basis>(Taint); }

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
/// Locals too large for a frame, which are kept like global memory, apart for each thread.
constexpr uint64_t LargeLocal = uint64_t{3} << 44;
constexpr unsigned LargeLocalThreadShift = 22;
constexpr uint64_t Global = uint64_t{4} << 44;
constexpr unsigned BufferShift = 36; ///< Each global buffer has this many bits to itself.

constexpr uint64_t ofShared(unsigned Rank, uint64_t Offset) {
  return Shared + (uint64_t{Rank} << RankShift) + Offset;
}
constexpr bool isShared(uint64_t Address) {
  return Address - Shared < (uint64_t{MaxRanks} << RankShift);
}
constexpr bool isReserved(uint64_t Address) {
  return Address >> RankShift == Reserved >> RankShift;
}
constexpr bool isLargeLocal(uint64_t Address) { return Address >= LargeLocal && Address < Global; }
constexpr unsigned rankOf(uint64_t Address) { return (Address - Shared) >> RankShift; }
constexpr uint64_t ofBuffer(uint64_t Index) { return Global + (Index << BufferShift); }
} // namespace address

/// A well-mixed function of its arguments, the same on every machine.
constexpr uint64_t mix(uint64_t Seed, uint64_t Bits) {
  uint64_t Mixed = (Seed ^ Bits) * 0x9E37'79B9'7F4A'7C15 + Seed;
  Mixed = (Mixed ^ (Mixed >> 31)) * 0xBF58'476D'1CE4'E5B9;
  return Mixed ^ (Mixed >> 29);
}

} // namespace smem
