#include "checks/Parsers.h"
#include "checks/frontend/dialect/Placeholders.h"
#include "checks/frontend/host/Launches.h"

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

Parsers::HelperParse &Parsers::helperParse(const ParseRequest &Request, llvm::StringRef Target) {
  const auto [Entry, IsNew] =
      HelperParses.try_emplace({Request.File, Target.str(), Request.IsHostPass}, Request);
  HelperParse &File = Entry->second;
  if (IsNew)
    File.Parsed = llvm::expectedToOptional(File.Parser.parse(Target, {})).value_or(nullptr);
  if (IsNew && File.Parsed)
    File.Helpers.emplace(*File.Parsed);
  return File;
}

std::optional<OutsideDefinition> Parsers::findHelper(const Symbol &Called, llvm::StringRef Target) {
  for (const ParseRequest &Request :
       Others ? Others->definersOf(Called) : std::vector<ParseRequest>())
    if (HelperParse &File = helperParse(Request, Target); File.Helpers)
      if (auto Found = File.Helpers->find(Called))
        return Found;
  return std::nullopt;
}

std::optional<Unknown> Parsers::findResult(const Symbol &Called, llvm::StringRef Target) {
  std::optional<Unknown> Agreed;
  for (ParseRequest Request : Others ? Others->definersOf(Called) : std::vector<ParseRequest>()) {
    Request.IsHostPass = true;
    const HelperParse &File = helperParse(Request, Target);
    const auto *Definition = File.Helpers ? File.Helpers->definitionOf(Called) : nullptr;
    if (!Definition)
      continue;
    // A project may hold several programs, each with its own version.
    std::optional<Unknown> Own = fixedResultOf(*Definition, File.Parsed->errorPlaces());
    if (!Own || (Agreed && std::tie(Agreed->Min, Agreed->ByGpu) != std::tie(Own->Min, Own->ByGpu)))
      return std::nullopt;
    Agreed = std::move(Own);
  }
  return Agreed;
}

std::vector<std::string> Parsers::helperDependencies() const {
  std::vector<std::string> Files;
  for (const HelperParse &File : llvm::make_second_range(HelperParses))
    if (File.Parsed)
      llvm::append_range(Files, File.Parsed->dependencies());
  return Files;
}

} // namespace smem
