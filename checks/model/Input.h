// The input that a run is given in global memory.
#pragma once

#include <cstdint>
#include <variant>
#include <vector>

namespace smem {

/// What global memory holds. Each value is a function of its address.
enum class Fill : uint8_t {
  Small,     ///< Random and below eight, so fit for most indices.
  Ascending, ///< The element's index plus one: distinct and sorted, but never a thread's own index.
  Medium,    ///< Random, up to a few hundred.
  Large,     ///< Random in all bits, with some `-1`.
  Zeros,
  /// Each is far above the element before it, and above its counterpart in an earlier argument,
  /// so that a loop between two loaded offsets goes round.
  Offsets,
  OffsetsReversed, ///< The same, with the higher values in the earlier argument.
  NotANumber,      ///< As `Small`, but that every floating value is a NaN.
};

/// What one site reads in place of the run's fill: a number, or another fill.
using InputChoice = std::variant<int64_t, double, Fill>;
/// The elements of a wide read take them in turn.
using InputChoices = std::vector<InputChoice>;

} // namespace smem
