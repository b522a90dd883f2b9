#include "checks/Parsers.h"
#include "checks/frontend/dialect/Placeholders.h"

namespace smem {

FileParser &Parsers::host() {
  if (!Host) {
    ParseRequest Request = Device.request();
    Request.IsHostPass = true;
    Request.BuildMacros.clear();
    Host.emplace(std::move(Request));
  }
  return *Host;
}

std::unique_ptr<ParsedFile> Parsers::forHost(llvm::StringRef Target, llvm::ArrayRef<Edit> Edits) {
  return llvm::expectedToOptional(host().parse(Target, Edits)).value_or(nullptr);
}

std::unique_ptr<ParsedFile> Parsers::forHostWithPlaceholders(ParsedFile &OnDevice,
                                                             llvm::StringRef Target,
                                                             llvm::ArrayRef<Edit> Edits) {
  std::vector<Edit> Placeholders;
  addPlaceholders(OnDevice, Respell::AllCode, Placeholders);
  auto Parsed = host().parseWithPlaceholders(Target, Edits, std::move(Placeholders));
  return Parsed && !measuresPlaceholder(*Parsed) ? std::move(Parsed) : forHost(Target, Edits);
}

std::optional<OutsideDefinition> Parsers::findHelper(const Symbol &Called, llvm::StringRef Target) {
  for (const ParseRequest &Request :
       Others ? Others->definersOf(Called) : std::vector<ParseRequest>()) {
    const auto [Entry, IsNew] = HelperParses.try_emplace({Request.File, Target.str()}, Request);
    HelperParse &File = Entry->second;
    if (IsNew)
      File.Parsed = llvm::expectedToOptional(File.Parser.parse(Target, {})).value_or(nullptr);
    if (IsNew && File.Parsed)
      File.Helpers.emplace(*File.Parsed);
    if (auto Found = File.Helpers ? File.Helpers->find(Called) : std::nullopt)
      return Found;
  }
  return std::nullopt;
}

std::vector<std::string> Parsers::helperDependencies() const {
  std::vector<std::string> Files;
  for (const HelperParse &File : llvm::make_second_range(HelperParses))
    if (File.Parsed)
      llvm::append_range(Files, File.Parsed->dependencies());
  return Files;
}

} // namespace smem
