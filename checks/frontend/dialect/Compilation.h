// One run of Clang's front end in nvcc's dialect, kept alive for as long as its AST is needed.
#pragma once

#include "checks/frontend/dialect/ParseErrors.h"
#include "checks/frontend/dialect/PrecompiledHeader.h"
#include "checks/frontend/dialect/TokenMends.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "llvm/ADT/StringSet.h"

namespace smem {

class Compilation {
public:
  /// Fails if Clang rejects the flags.
  static llvm::Expected<std::unique_ptr<Compilation>>
  create(const ParseRequest &Request, llvm::StringRef Target, llvm::ArrayRef<Edit> Edits);
  ~Compilation();

  /// Makes `parse` take `Header` for the first `Bytes` of the file.
  void startFrom(const PrecompiledHeader &Header, unsigned Bytes);
  llvm::Error parse(const Omissions &Missing);
  /// Fills in the rest of `Header` from its source, which is the file to compile.
  void precompile(PrecompiledHeader &Header);

  clang::CompilerInstance &compiler() const { return *Compiler; }
  const FileUse &fileUse() const { return Files->use(); }
  const PreprocessorFacts &facts() const { return Facts; }
  const std::vector<ParseError> &errors() const { return Errors.errors(); }
  const llvm::StringSet<> &undefinedByFlags() const { return UndefinedByFlags; }
  bool hasPrecompiledUserCode() const { return !Prefix.Facts.UserFiles.empty(); }

private:
  Compilation() = default;
  llvm::Error run(std::unique_ptr<clang::FrontendAction> Chosen, const Omissions &Missing);
  llvm::Error firstError() const;

  PrecompiledHeader Prefix;
  unsigned PrefixBytes = 0;
  ErrorCollector Errors;
  PreprocessorFacts Facts;
  llvm::StringSet<> UndefinedByFlags;
  llvm::IntrusiveRefCntPtr<SourceFiles> Files;
  std::unique_ptr<clang::CompilerInstance> Compiler;
  std::unique_ptr<clang::FrontendAction> Action;
};

} // namespace smem
