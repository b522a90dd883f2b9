// Tells the code that a fix may edit, and who else it would change.
#pragma once

#include "checks/fixes/source/Places.h"

namespace smem::fixes {

struct Ownership {
  /// No other file can be examined, as in the plugin, so nothing that others see may be edited.
  bool IsAlone = false;
  bool IsRelocatable = false; ///< Other files may call its device functions.
};

bool mayEdit(llvm::ArrayRef<Edit> Edits, const Places &Source, Ownership Rights,
             bool MovesPartitions);

/// The functions that other files can link to, and that the edits change: device functions that run
/// them, and with `MovesPartitions` kernels too, since their launches have to match.
std::vector<const clang::FunctionDecl *>
linkableFunctionsOf(llvm::ArrayRef<Edit> Edits, const Places &Source, bool MovesPartitions);

} // namespace smem::fixes
