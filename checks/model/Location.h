// Places in source, as plain data that outlives the parse.
#pragma once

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
  std::string Function;   ///< The function that holds `Where`.
  bool InLibrary = false; ///< In a toolkit or system header.

  auto operator<=>(const Frame &) const = default;
};

/// Innermost first: the place itself, then each call that leads to it.
using CallStack = std::vector<Frame>;

/// The innermost place in the user's own code, where a finding belongs.
inline Location userLocation(const CallStack &Stack) {
  for (const Frame &Call : Stack)
    if (!Call.InLibrary && Call.Where.isValid())
      return Call.Where;
  return Stack.empty() ? Location() : Stack.back().Where;
}

} // namespace smem
