#include "checks/model/CheckSelection.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/YAMLParser.h"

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

bool selectsKernel(llvm::StringRef Globs, llvm::StringRef Name) {
  const std::vector<CheckGlob> All = splitGlobs(Globs);
  const auto [Entry, Operator] = Name.rtrim('>').split('<');
  bool IsSelected = All.empty() || !All.front().IsPositive;
  for (const CheckGlob &Glob : All)
    if (Glob.matches(Name) || Glob.matches(Entry) || (!Operator.empty() && Glob.matches(Operator)))
      IsSelected = Glob.IsPositive;
  return IsSelected;
}

llvm::Error readEffort(llvm::StringRef Setting, llvm::StringRef Value, unsigned &Effort) {
  if (llvm::to_integer(Value, Effort, 10) && Effort >= 1 && Effort <= MaxEffort)
    return llvm::Error::success();
  Effort = 1;
  return llvm::createStringError(
      llvm::formatv("'{0}' takes a number from 1 to {1}, not '{2}'", Setting, MaxEffort, Value));
}

llvm::Error
applyCheckOptions(AnalysisOptions &Options,
                  llvm::function_ref<std::optional<llvm::StringRef>(llvm::StringRef)> ValueOf) {
  std::string Mistake;
  const auto IsSet = [&](llvm::StringRef Key) {
    const llvm::StringRef Text = ValueOf(Key).value_or("0");
    const auto Truth = Text == "0" || Text == "1" ? Text == "1" : llvm::yaml::parseBool(Text);
    if (!Truth)
      Mistake = ("'" + Key + "' takes true or false, not '" + Text + "'").str();
    return Truth.value_or(false);
  };
  Options.Possible |= IsSet("smem-tidy.Possible");
  Options.StrictAlias |= IsSet("smem-extern-alias.Strict");
  for (const CheckInfo &Info : allChecks())
    if (!Info.OnByDefault && IsSet((Info.Name + ".Enable").str()))
      Options.Enabled.set(Info.Id);
  constexpr llvm::StringLiteral EffortKey = "smem-tidy.Effort";
  if (const std::optional<llvm::StringRef> Effort = ValueOf(EffortKey))
    if (llvm::Error Failure = readEffort(EffortKey, *Effort, Options.Effort))
      return Failure;
  return Mistake.empty() ? llvm::Error::success() : llvm::createStringError(Mistake);
}

} // namespace smem
