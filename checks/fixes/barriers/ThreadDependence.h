// Which values visibly differ between the threads of a block.
#pragma once

#include "checks/fixes/source/CodePath.h"
#include <map>

namespace smem::fixes {

/// Errs both ways, as it ignores the order of statements and what calls do to their arguments.
/// It spares tries and keeps barriers from places that other input would make divergent.
class ThreadDependence {
public:
  /// For the functions on `Path`, as `Path` calls them.
  explicit ThreadDependence(llvm::ArrayRef<PathNode> Path);

  bool varies(const clang::Stmt *Value) const;

private:
  /// `Control` is the innermost statement around `Node` whose condition varies.
  void propagate(const clang::Stmt *Node, const clang::Stmt *Control);
  bool readsThreadIndex(const clang::FunctionDecl &Function) const;

  llvm::SmallPtrSet<const clang::Decl *, 16> Varying;
  std::map<const clang::VarDecl *, const clang::Stmt *> DeclaredUnder;
  mutable std::map<const clang::FunctionDecl *, bool> ReadsThreadIndex;
};

} // namespace smem::fixes
