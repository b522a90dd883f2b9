#include "tool/support/Messages.h"
#include "checks/model/Check.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

namespace smem::tool {

bool wantsColor(const llvm::raw_ostream &Stream) {
  const auto IsSet = [](llvm::StringRef Name) {
    return !llvm::sys::Process::GetEnv(Name).value_or("").empty();
  };
  return !IsSet("NO_COLOR") && (IsSet("CLICOLOR_FORCE") || Stream.has_colors());
}

void printError(const llvm::Twine &Message) {
  llvm::WithColor::error(llvm::errs(), "smem-tidy", !wantsColor(llvm::errs())) << Message << '\n';
}

void printWarning(const llvm::Twine &Message) {
  llvm::WithColor::warning(llvm::errs(), "smem-tidy", !wantsColor(llvm::errs())) << Message << '\n';
}

void printNote(const llvm::Twine &Message) {
  llvm::WithColor::note(llvm::errs(), "smem-tidy", !wantsColor(llvm::errs())) << Message << '\n';
}

std::string didYouMean(llvm::StringRef Typed, llvm::ArrayRef<llvm::StringRef> Names) {
  // Beyond about a third of the letters, a name is another word and no longer a slip.
  size_t Best = (Typed.size() / 3) + 2;
  llvm::StringRef Nearest;
  for (const llvm::StringRef Name : Names) {
    const size_t Distance = Name.contains(Typed) ? 1 : Typed.edit_distance_insensitive(Name);
    if (Distance < Best) {
      Best = Distance;
      Nearest = Name;
    }
  }
  return Nearest.empty() ? "" : ("; did you mean '" + Nearest + "'?").str();
}

std::string unknownCheck(llvm::StringRef Typed) {
  std::vector<llvm::StringRef> Names;
  for (const CheckInfo &Info : allChecks())
    Names.push_back(Info.Name);
  const std::string Advice = didYouMean(Typed, Names);
  return ("unknown check '" + Typed + "'" + (Advice.empty() ? "; see --list-checks" : Advice))
      .str();
}

std::string counted(size_t Count, llvm::StringRef Noun) {
  return (llvm::Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

} // namespace smem::tool
