// Turns clang-tidy's globs and check options into ours, for the tool and the plugin alike.
#pragma once

#include "checks/model/Report.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace smem {

struct CheckGlob {
  llvm::StringRef Pattern;
  bool IsPositive = true;

  bool matches(llvm::StringRef Name) const;
  bool matchesAnyCheck() const;
};

std::vector<CheckGlob> splitGlobs(llvm::StringRef Globs);

/// Later globs win. Only its full name turns an opt-in check on, or `smem-not-analyzed` off.
CheckSet applyGlobs(CheckSet Base, llvm::ArrayRef<CheckGlob> Globs);
inline CheckSet applyGlobs(CheckSet Base, llvm::StringRef Globs) {
  return applyGlobs(Base, splitGlobs(Globs));
}

/// Reads `smem-tidy.Possible`, `smem-extern-alias.Strict` and each opt-in check's `Enable`.
/// `IsSet` says whether the `CheckOptions` entry with that key is true.
void applyCheckOptions(AnalysisOptions &Options, llvm::function_ref<bool(llvm::StringRef)> IsSet);

} // namespace smem
