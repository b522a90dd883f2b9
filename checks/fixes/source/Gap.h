// Places between statements, and edits that put code there.
#pragma once

#include "checks/fixes/source/CodePath.h"
#include "checks/fixes/source/SourceText.h"

namespace smem::fixes {

struct Gap {
  CodePath Block;   ///< It `endsInBlock`.
  size_t Index = 0; ///< How many of the block's statements come before.

  std::vector<const clang::Stmt *> statements() const;
  /// The statement after the gap; null at the block's end.
  const clang::Stmt *next() const;
  Gap at(size_t Other) const { return {Block, Other}; }
  /// The `if`, loop or call that the block belongs to; null for the outermost.
  const clang::Stmt *owner() const;
  const clang::FunctionDecl &function() const { return *Block.back().Function; }
  const clang::ASTContext &ast() const { return function().getASTContext(); }
  Location where() const;

  bool operator==(const Gap &) const = default;
};

/// For each block on `Path`, outermost first, the gap before the statement that `Path` is in.
std::vector<Gap> gapsAlong(const CodePath &Path);
/// The gaps that lead to `Place`, outermost first, and `Place` itself.
std::vector<Gap> gapsDownTo(const Gap &Place);

/// The gap before the innermost statement around `Node` that is not part of a macro's body.
Gap statementAround(const clang::FunctionDecl &Function, const clang::Stmt &Node);

/// Both add braces where the block has none, and give no edits where the place is inside a macro
/// or a system header. `Code` is whole statements, not indented.
std::vector<Edit> insertAt(const Gap &Place, llvm::StringRef Code);
/// Replaces the `Count` statements that follow `Place`.
std::vector<Edit> replaceAt(const Gap &Place, llvm::StringRef Code, size_t Count = 1);
/// Moves the statement after `From`, with its comment.
std::vector<Edit> moveTo(const Gap &From, const Gap &Place);

} // namespace smem::fixes
