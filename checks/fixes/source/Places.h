// Finds the AST at a finding's locations, also where the finding is one of edited source.
#pragma once

#include "checks/frontend/dialect/SourcePlaces.h"
#include "checks/model/Finding.h"
#include "clang/AST/Decl.h"

namespace smem::fixes {

class Places {
public:
  /// `Applied`, in order, are the edits under which the locations were reported.
  Places(clang::ASTContext &AST, std::vector<Edit> Applied)
      : AST(AST), Applied(std::move(Applied)) {}

  clang::ASTContext &ast() const { return AST; }
  llvm::ArrayRef<Edit> applied() const { return Applied; }

  /// In the source as it is on disk. A place in new text becomes the start of its edit.
  clang::SourceLocation find(const Location &Where) const;
  /// Whether `Where` is in text that an edit put in place of other text.
  bool isRewritten(const Location &Where) const;
  /// The outermost function or variable around `Where`, as it is written: never an instantiation.
  const clang::DeclaratorDecl *declarationAround(const Location &Where) const;
  const clang::FunctionDecl *functionAround(const Location &Where) const;

private:
  clang::ASTContext &AST;
  std::vector<Edit> Applied;
};

/// The functions that the user's files define, as they are written.
std::vector<const clang::FunctionDecl *> userFunctions(clang::ASTContext &AST);

} // namespace smem::fixes
