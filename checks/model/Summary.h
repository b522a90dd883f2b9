// What one file's host code tells the other files of its project.
#pragma once

#include "checks/model/Launch.h"

namespace smem {

/// A function or a kernel, as another file knows it.
struct Symbol {
  std::string Mangled;
  std::string Name;  ///< The word that a use of it is written with; empty for an operator.
  std::string Class; ///< Of a member.
  std::string File;  ///< The main file that it was met in.
  bool IsKernel = false;

  auto operator<=>(const Symbol &) const = default;
};

/// What code that was broken or not followed may have hidden.
enum class Doubt : uint8_t { None, Guards, Anything };

/// An object that an entry point hands on as it got it, by `Port::Operand`.
struct Forwarding {
  unsigned From = 0;
  unsigned To = 0;
};

/// One way from an entry point to a launch, or to a call of a function in another file.
struct Route {
  Symbol Entry; ///< Empty if no other file can call it.
  /// Its callers cannot all be found by its name: it is virtual, or its address is taken.
  bool HasUnknownCallers = false;
  Symbol Target;
  /// Its guards are the whole path. Of a call, only those, the site and the arguments are given.
  Launch Written;
  Doubt Missed = Doubt::None;
  bool MayFork = true; ///< It may become one launch for each constant that its block can be.

  // Only of a call.
  std::vector<Port> Ports; ///< For each of the arguments.
  std::vector<Forwarding> Forwarded;
};

/// An opt-in that may have been made before a launch that another entry point leads to.
struct StandingOptIn {
  Symbol Kernel;
  std::optional<int64_t> Bytes; ///< If they are constant.
  Location Where;
};

/// All that concerns the functions and kernels which a file uses and does not define.
struct Summary {
  std::vector<Route> Routes;
  std::vector<StandingOptIn> OptIns;
};

/// What the other files do with one symbol.
struct OutsideUses {
  Summary Seen;
  std::vector<std::string> Unread; ///< Files that name it in ways which `Seen` does not explain.
  /// The project itself calls it, and not only its tests and examples, which stand for any user.
  bool IsUsedByProject = false;
};

} // namespace smem
