// What a value, or a thread's being at some place, depends on.
#pragma once

#include <cstdint>

namespace smem {

/// A set of the flags below. The result of an operation has the union of its operands' flags.
using Basis = uint16_t;

namespace basis {
constexpr Basis Data = 1U << 0;   ///< Input from global memory, which may be anything.
constexpr Basis Masked = 1U << 1; ///< Input whose range a mask or a modulus establishes.
/// Only of control: input is compared with an index, and so may be what keeps that in range.
constexpr Basis DataBound = 1U << 2;
constexpr Basis Guess = 1U << 3; ///< A scalar that the source leaves open.
constexpr Basis Shape = 1U << 4; ///< The shape of a block or a grid that the source leaves open.
/// A stand-in for a result that the simulator does not compute. No GPU need ever give it.
constexpr Basis MadeUp = 1U << 5;
constexpr Basis Garbage = 1U << 6; ///< Shared bytes that no thread wrote.
constexpr Basis Sliced = 1U << 7;  ///< A value that the run leaves out, since nothing needs it.
constexpr Basis Loaded = 1U << 8;  ///< A read of shared memory, whose value a race can change.
constexpr Basis Block = 1U << 9;   ///< `blockIdx`.
constexpr Basis Thread = 1U << 10; ///< `threadIdx`.
/// A number that the host states for these values, though it passes another for others.
constexpr Basis HostCase = 1U << 11;

/// In place of `DataBound`, where the index is the block's own and no loop goes by it.
constexpr Basis BlockBound = 1U << 12;
/// In place of `DataBound`, where the index is the round of a loop over tiles. That bounds no place
/// within a tile, since every tile but the last is full.
constexpr Basis TileBound = 1U << 13;

constexpr Basis Input = Data | Masked;
constexpr Basis Bound = DataBound | BlockBound | TileBound;
/// Nothing can be concluded from such a value.
constexpr Basis Unknown = MadeUp | Garbage | Sliced;
/// A branch on one of these could go the other way in the real program.
constexpr Basis Uncertain = Input | Bound | Guess | MadeUp | Garbage | Loaded;
} // namespace basis

} // namespace smem
