// Places in source, as plain data that outlives the parse.
#pragma once

#include <algorithm>
#include <compare>
#include <string>
#include <vector>

namespace smem {

/// Inside a macro, this is where the macro is used.
struct Location {
  std::string File; ///< Absolute, with no `.` or `..` parts.
  unsigned Line = 0;
  unsigned Column = 0; ///< In bytes, from 1.

  bool isValid() const { return Line != 0; }
  auto operator<=>(const Location &) const = default;
};

struct Frame {
  Location Where;
  std::string Function;        ///< The function that holds `Where`.
  bool InLibrary = false;      ///< In a toolkit or system header.
  bool InOtherProject = false; ///< In a file that `isLibraryFile` beside the main one.
  bool IsWrapper = false;      ///< In a header's function that only passes on to inline PTX.

  auto operator<=>(const Frame &) const = default;
};

/// Innermost first: the place itself, then each call that leads to it.
using CallStack = std::vector<Frame>;

/// The innermost place in the user's own code, where a finding belongs. If none is the user's, the
/// nearest to it.
inline Location userLocation(const CallStack &Stack) {
  const auto Distance = [](const Frame &Call) {
    return Call.InLibrary || !Call.Where.isValid() ? 4 : 2 * Call.InOtherProject + Call.IsWrapper;
  };
  if (Stack.empty())
    return {};
  const Frame &Nearest = *std::ranges::min_element(Stack, {}, Distance);
  return Distance(Nearest) == 4 ? Stack.back().Where : Nearest.Where;
}

} // namespace smem
