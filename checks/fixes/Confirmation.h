// Analyses edited source, and tells what the edits cured and what they brought in.
#pragma once

#include "checks/fixes/Fixes.h"
#include "checks/fixes/source/Places.h"
#include <map>
#include <set>

namespace smem::fixes {

/// Tells a fault from others, and stays the same when edits move it.
using FaultKey = std::pair<Check, std::vector<clang::SourceLocation>>;

FaultKey keyOf(const Finding &Fault, const Places &Source);

/// Whether the fault is one of layout that only unrestricted input shows. No size mends that.
bool needsUnboundedRoom(const Finding &Fault);

/// The outcome of one set of edits.
struct EditOutcome {
  Places Source;
  bool Breaks = false; ///< It parses worse, or leaves some kernel less well analysed.
  std::set<FaultKey> Present;
  std::vector<Finding> New; ///< Faults that the source as it is does not show.

  bool isClean() const { return !Breaks && New.empty(); }
};

class Confirmation {
public:
  Confirmation(const FileReport &Original, unsigned ParseErrors, clang::ASTContext &AST,
               Reanalyze Again);

  /// `Edits` are sorted and do not collide. Null once the file's tries are spent.
  const EditOutcome *attempt(const std::vector<Edit> &Edits);
  unsigned tries() const { return Outcomes.size(); }

private:
  bool isNew(const Finding &Fault, const FaultKey &Key, const Places &Edited);
  const std::vector<Finding> &unreported();

  const FileReport &Original;
  unsigned ParseErrors;
  Places Unedited;
  Reanalyze Again;
  std::set<FaultKey> Known;
  std::optional<std::vector<Finding>> Unreported;
  std::map<std::vector<Edit>, EditOutcome> Outcomes;
};

} // namespace smem::fixes
