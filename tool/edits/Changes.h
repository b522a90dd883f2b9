// Gathers the fixes of many findings into one change for each file.
#pragma once

#include "checks/model/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include <map>

namespace smem::tool {

struct FileChange {
  std::string Before;
  std::vector<Edit> Edits; ///< In order, with no two colliding.

  std::string after() const;
};

struct Changes {
  std::map<std::string, FileChange> Files; ///< By real path, so a file is changed once.
  std::vector<const Finding *> Served;
};

/// A fix that collides with an earlier one, or whose file has changed since it was analysed, is
/// left out whole, with a note on standard error. `ToWrite` leaves out read-only files too.
Changes gatherChanges(llvm::ArrayRef<Finding> Findings, bool ToWrite);

/// `file:line:column`, for a message.
std::string placeOf(const Finding &Fault);

} // namespace smem::tool
