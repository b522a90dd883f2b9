// Combines and applies edits.
#pragma once

#include "checks/model/Finding.h"

namespace smem {

/// The edits of both, sorted, with those they share listed once. Empty if two of them overlap or
/// insert at one place.
std::optional<std::vector<Edit>> mergeEdits(llvm::ArrayRef<Edit> Left, llvm::ArrayRef<Edit> Right);

/// `Edits` all belong to the file that holds `Text`, and are in order of offset.
std::string applyEdits(llvm::StringRef Text, llvm::ArrayRef<Edit> Edits);

} // namespace smem
