// Parses one file, as often as targets and fixes need, and reuses what does not change.
#pragma once

#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/dialect/PrecompiledHeader.h"
#include "checks/frontend/dialect/TokenMends.h"

namespace smem {

class FileParser {
public:
  explicit FileParser(ParseRequest Given);

  /// `Edits` are applied in memory. Fails only if nothing can be parsed, as on a bad flag.
  llvm::Expected<std::unique_ptr<ParsedFile>> parse(llvm::StringRef Target,
                                                    llvm::ArrayRef<Edit> Edits);

  /// With those placeholders, and all that their parse shows to be needed besides. Null on failure.
  std::unique_ptr<ParsedFile> parseWithPlaceholders(llvm::StringRef Target,
                                                    llvm::ArrayRef<Edit> Edits,
                                                    std::vector<Edit> Placeholders);

  /// With all that the parses so far have shown it to need.
  const ParseRequest &request() const { return Request; }
  llvm::ArrayRef<BuildMacro> macrosTaken() const { return MacrosTaken; }

private:
  void takeMacros(llvm::ArrayRef<BuildMacro> Macros);
  /// Each replaces `Parsed` if it finds a request that does better, and keeps that request.
  void tryBuildMacros(std::unique_ptr<ParsedFile> &Parsed, llvm::StringRef Target,
                      llvm::ArrayRef<Edit> Edits);
  void tryAsClang(std::unique_ptr<ParsedFile> &Parsed, llvm::StringRef Target,
                  llvm::ArrayRef<Edit> Edits);
  llvm::Expected<std::unique_ptr<ParsedFile>> parseAndMend(llvm::StringRef Target,
                                                           llvm::ArrayRef<Edit> Edits);
  llvm::Expected<std::unique_ptr<ParsedFile>>
  parseOnce(llvm::StringRef Target, llvm::ArrayRef<Edit> Edits, const Omissions &Missing);
  void usePrecompiledHeader(Compilation &Run, llvm::StringRef Target, llvm::ArrayRef<Edit> Edits,
                            const Omissions &Missing);
  const PrecompiledHeader &precompiled(const Compilation &Run, llvm::StringRef Target,
                                       const std::string &Directives);

  ParseRequest Request;
  std::map<std::string, PrecompiledHeader> Headers; ///< By cache key.
  std::map<std::string, unsigned> ParsesByTarget;
  std::vector<BuildMacro> MacrosTaken;
  bool IsSettled = false; ///< The first parse settles the macros and `PassesForNvcc`.
};

} // namespace smem
