// Turns clang-tidy's globs and check options into ours, for the tool and the plugin alike.
#pragma once

#include "checks/model/Report.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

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

/// Whether `--kernel` takes a kernel of this name. `entry<Operator>` also goes by either part.
bool selectsKernel(llvm::StringRef Globs, llvm::StringRef Name);

/// More would overflow the counts of work.
constexpr unsigned MaxEffort = 1000;
/// `Setting` names the option in the error.
llvm::Error readEffort(llvm::StringRef Setting, llvm::StringRef Value, unsigned &Effort);

/// Reads `smem-tidy.Possible`, `smem-tidy.Effort`, `smem-extern-alias.Strict` and each opt-in
/// check's `Enable`. `ValueOf` gives the `CheckOptions` entry with that key, if there is one.
llvm::Error
applyCheckOptions(AnalysisOptions &Options,
                  llvm::function_ref<std::optional<llvm::StringRef>(llvm::StringRef)> ValueOf);

} // namespace smem
