// A file parsed for the device side, errors and all.
#pragma once

#include "checks/dialect/ParseErrors.h"
#include "checks/dialect/ParseRequest.h"
#include "checks/dialect/PreprocessorFacts.h"
#include "checks/model/Finding.h"
#include "llvm/Support/Error.h"

namespace clang {
class ASTContext;
class Preprocessor;
class Scope;
class SourceManager;
} // namespace clang

namespace smem {

class Compilation;

class ParsedFile {
public:
  /// Fails only if nothing can be parsed, as on a bad flag.
  static llvm::Expected<std::unique_ptr<ParsedFile>>
  parse(const ParseRequest &Request, llvm::StringRef Target, llvm::ArrayRef<Edit> Edits);
  ~ParsedFile();

  /// Its traversal scope is the user's own declarations.
  clang::ASTContext &ast() const;
  /// It can still instantiate templates.
  clang::Sema &sema() const;
  clang::Preprocessor &preprocessor() const;
  clang::SourceManager &sources() const;

  /// Grows when an instantiation after the parse fails.
  const std::vector<ParseError> &errors() const;
  const PreprocessorFacts &facts() const;
  /// The files that were read, and those that were looked for in vain.
  std::vector<std::string> dependencies() const;

private:
  explicit ParsedFile(std::unique_ptr<Compilation> Run);
  void prepareForAnalysis();

  std::unique_ptr<clang::Scope> FileScope;
  std::unique_ptr<Compilation> Run;
};

} // namespace smem
