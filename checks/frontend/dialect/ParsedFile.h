// A file parsed for the device side, errors and all.
#pragma once

#include "checks/frontend/dialect/ParseErrors.h"
#include "checks/frontend/dialect/PreprocessorFacts.h"
#include "checks/frontend/dialect/UserText.h"

namespace clang {
class ASTContext;
class Preprocessor;
class Scope;
class SourceManager;
} // namespace clang

namespace smem {

class Compilation;
class Conditionals;

class ParsedFile {
public:
  explicit ParsedFile(std::unique_ptr<Compilation> Finished);
  ~ParsedFile();

  /// Its traversal scope is the user's own declarations.
  clang::ASTContext &ast() const;
  /// It can still instantiate templates.
  clang::Sema &sema() const;
  clang::Preprocessor &preprocessor() const;
  clang::SourceManager &sources() const;

  /// Grows when an instantiation after the parse fails.
  const std::vector<ParseError> &errors() const;
  std::vector<clang::SourceLocation> errorPlaces() const;
  /// Without those of such instantiations.
  unsigned errorCount() const;
  const PreprocessorFacts &facts() const;
  UserText &text() { return Text; }
  const Conditionals &conditionals();
  /// Whether the flags say `-U` of the macro.
  bool isUndefinedByFlag(llvm::StringRef Macro) const;
  /// The files that were read, and those that were looked for in vain.
  std::vector<std::string> dependencies() const;
  bool hidClang() const;

private:
  std::unique_ptr<clang::Scope> FileScope;
  std::unique_ptr<Compilation> Run;
  UserText Text;
  std::unique_ptr<Conditionals> Directives; ///< Read on first use.
};

} // namespace smem
