// Every parse that the analysis of one file may need.
#pragma once

#include "checks/OtherFiles.h"
#include "checks/frontend/dialect/FileParser.h"
#include "checks/frontend/lowering/LinkedHelpers.h"

namespace smem {

class Parsers {
public:
  /// `Others` is null where only one file can be seen.
  Parsers(ParseRequest Request, OtherFiles *Others) : Device(std::move(Request)), Others(Others) {}

  /// Null if nothing can be parsed.
  std::unique_ptr<ParsedFile> forHost(llvm::StringRef Target, llvm::ArrayRef<Edit> Edits);
  /// The same with placeholders, starting from those that `OnDevice` lacks, unless they would
  /// give a wrong size.
  std::unique_ptr<ParsedFile> forHostWithPlaceholders(ParsedFile &OnDevice, llvm::StringRef Target,
                                                      llvm::ArrayRef<Edit> Edits);

  /// Another file's definition of a device function, whose parse lasts as long as this object.
  std::optional<OutsideDefinition> findHelper(const Symbol &Called, llvm::StringRef Target);
  /// What a host function of another file returns whatever it is given; see `fixedResultOf`.
  std::optional<Unknown> findResult(const Symbol &Called, llvm::StringRef Target);
  /// The files that were read for those.
  std::vector<std::string> helperDependencies() const;

  FileParser Device;
  OtherFiles *Others;

private:
  FileParser &host();

  struct HelperParse {
    explicit HelperParse(const ParseRequest &Request) : Parser(Request) {}

    FileParser Parser;
    std::unique_ptr<ParsedFile> Parsed;
    std::optional<HelperFile> Helpers;
  };

  HelperParse &helperParse(const ParseRequest &Request, llvm::StringRef Target);

  std::optional<FileParser> Host; ///< It starts from the flags that `Device` has settled on.
  /// By file, target and pass.
  std::map<std::tuple<std::string, std::string, bool>, HelperParse> HelperParses;
};

} // namespace smem
