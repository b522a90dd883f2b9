// One run of Clang's front end in nvcc's dialect, kept alive for as long as its AST is needed.
#pragma once

#include "checks/dialect/ParseErrors.h"
#include "checks/dialect/PreprocessorFacts.h"
#include "checks/dialect/SourceFiles.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"

namespace smem {

/// Whether a function's body can have no bearing on a kernel or a launch, and need not be parsed.
bool isIrrelevantBody(const clang::Decl &Function);

class Compilation {
public:
  /// Fails if Clang rejects the flags.
  static llvm::Expected<std::unique_ptr<Compilation>>
  create(const ParseRequest &Request, llvm::StringRef Target, llvm::ArrayRef<Edit> Edits);
  ~Compilation();

  /// Opens the input and any precompiled header.
  llvm::Error begin(std::unique_ptr<clang::FrontendAction> Chosen);
  llvm::Error execute();

  clang::CompilerInstance &compiler() const { return *Compiler; }
  SourceFiles &files() const { return *Files; }
  PreprocessorFacts &facts() { return Facts; }
  const std::vector<ParseError> &errors() const { return Errors.errors(); }

private:
  Compilation() = default;
  llvm::Error firstError() const;

  ErrorCollector Errors;
  PreprocessorFacts Facts;
  llvm::IntrusiveRefCntPtr<SourceFiles> Files;
  std::unique_ptr<clang::CompilerInstance> Compiler;
  std::unique_ptr<clang::FrontendAction> Action;
};

} // namespace smem
