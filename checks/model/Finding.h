// A fault, as the front ends print it.
#pragma once

#include "checks/model/Check.h"
#include "checks/model/Location.h"
#include "llvm/ADT/STLExtras.h"
#include <memory>
#include <utility>

namespace smem {

struct Evidence;

struct Note {
  Location Where;
  std::string Message;

  auto operator<=>(const Note &) const = default;
};

/// Replaces bytes of a file as it is on disk.
struct Edit {
  std::string File;
  unsigned Offset = 0;
  unsigned Length = 0;
  std::string Text;
  uint64_t Fingerprint = 0; ///< Of the file that was analysed; set once the edit is confirmed.

  auto operator<=>(const Edit &) const = default;
};

struct Finding {
  Check Id = Check::NotAnalyzed;
  Location Where;
  std::string Message;
  std::string Kernel;   ///< Empty if the fault lies in none.
  std::string Variable; ///< The shared variable at fault, if there is one.
  std::vector<Note> Notes;
  bool Possible = false; ///< It rests on a guess.
  /// All of them or none. One edit may serve several findings, and is then listed in each.
  std::vector<Edit> Fix;
  unsigned FixNotes = 0; ///< So many of the last notes tell of the fix.
  /// The functions that the fix changes and that other files can link to.
  std::vector<std::string> FixedSymbols;
  std::vector<std::string> ConfirmedIn; ///< The main files that gave this fix; set by the tool.
  /// If it stands at the use of a macro, the lines of that definition, where NOLINT also counts.
  std::vector<Location> MacroLines;
  /// The other places on the way to the fault, innermost first. NOLINT counts there too.
  std::vector<Location> Frames;
  std::shared_ptr<const Evidence> Witness; ///< Null once serialised, and for rules on the AST.

  auto otherPlacesForNolint() const { return llvm::concat<const Location>(MacroLines, Frames); }

  /// Puts a note that says why in place of the fix and its notes.
  void withdrawFix(std::string Why) {
    Fix.clear();
    Notes.resize(Notes.size() - std::exchange(FixNotes, 0));
    Notes.push_back({Where, std::move(Why)});
  }
};

/// The note that stands for a fix which a run that only prints fixes did not wait for.
constexpr llvm::StringLiteral FixTakesLonger =
    "a fix takes longer to confirm; '--diff' or '--fix' looks for one";

} // namespace smem
