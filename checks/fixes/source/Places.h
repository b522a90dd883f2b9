// Finds the AST at a finding's locations, also where the finding is one of edited source.
#pragma once

#include "checks/frontend/dialect/SourcePlaces.h"
#include "checks/model/Finding.h"
#include "clang/AST/Decl.h"
#include <map>

namespace smem::fixes {

class Places {
public:
  /// `Applied`, in order, are the edits under which the locations were reported.
  Places(clang::ASTContext &AST, std::vector<Edit> Applied)
      : AST(AST), Applied(std::move(Applied)) {}

  clang::ASTContext &ast() const { return AST; }
  llvm::ArrayRef<Edit> applied() const { return Applied; }

  /// In the source as it is on disk. A place in new text becomes the start of its edit.
  clang::SourceLocation find(const Location &Where) const { return trace(Where).first; }
  clang::SourceLocation startOf(const Edit &Change) const;
  /// Whether `Where` is in text that an edit wrote.
  bool isNew(const Location &Where) const { return trace(Where).second; }
  /// The outermost function or variable around `Place`, as it is written: never an instantiation.
  const clang::DeclaratorDecl *declarationAround(clang::SourceLocation Place) const;
  const clang::FunctionDecl *functionAround(clang::SourceLocation Place) const;
  const clang::FunctionDecl *functionAround(const Location &Where) const {
    return functionAround(find(Where));
  }

private:
  struct EditedFile {
    clang::FileID Id;
    std::vector<Edit> Edits;
    std::vector<size_t> LineStarts; ///< In the edited text.
  };

  const EditedFile &fileAt(const std::string &Path) const;
  std::pair<clang::SourceLocation, bool> trace(const Location &Where) const;

  clang::ASTContext &AST;
  std::vector<Edit> Applied;
  mutable std::map<std::string, EditedFile> Files;
  /// Collected on first use, since that walks the AST.
  mutable std::optional<std::vector<const clang::DeclaratorDecl *>> Definitions;
};

/// The functions that the user's files define, as they are written.
std::vector<const clang::FunctionDecl *> userFunctions(clang::ASTContext &AST);

} // namespace smem::fixes
