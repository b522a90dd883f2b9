#include "checks/model/CheckSelection.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

namespace smem {

bool CheckGlob::matches(llvm::StringRef Name) const {
  const auto Compiled = llvm::expectedToOptional(llvm::GlobPattern::create(Pattern));
  return Compiled && Compiled->match(Name);
}

bool CheckGlob::matchesAnyCheck() const {
  return llvm::any_of(allChecks(), [this](const CheckInfo &Info) { return matches(Info.Name); });
}

std::vector<CheckGlob> splitGlobs(llvm::StringRef Globs) {
  llvm::SmallVector<llvm::StringRef> Items;
  llvm::SplitString(Globs, Items, ",\r\n");
  std::vector<CheckGlob> Result;
  for (llvm::StringRef Item : Items) {
    Item = Item.trim();
    const bool IsPositive = !Item.consume_front("-");
    if (!Item.empty())
      Result.push_back({Item.trim(), IsPositive});
  }
  return Result;
}

CheckSet applyGlobs(CheckSet Base, llvm::ArrayRef<CheckGlob> Globs) {
  for (const CheckGlob &Glob : Globs)
    for (const CheckInfo &Info : allChecks()) {
      const bool NeedsFullName =
          Glob.IsPositive ? !Info.OnByDefault : Info.Id == Check::NotAnalyzed;
      if (NeedsFullName ? Glob.Pattern == Info.Name : Glob.matches(Info.Name))
        Base.set(Info.Id, Glob.IsPositive);
    }
  return Base;
}

void applyCheckOptions(AnalysisOptions &Options, llvm::function_ref<bool(llvm::StringRef)> IsSet) {
  Options.Possible |= IsSet("smem-tidy.Possible");
  Options.StrictAlias |= IsSet("smem-extern-alias.Strict");
  for (const CheckInfo &Info : allChecks())
    if (!Info.OnByDefault && IsSet((Info.Name + ".Enable").str()))
      Options.Enabled.set(Info.Id);
}

} // namespace smem
