// The text behind the AST, and edits that keep a file's line ends and indentation.
#pragma once

#include "checks/model/Finding.h"
#include "clang/AST/Stmt.h"

namespace smem::fixes {

/// Bytes of a file that may be edited.
struct Span {
  std::string File;
  llvm::StringRef Buffer;
  unsigned Begin = 0;
  unsigned End = 0;

  llvm::StringRef text() const { return Buffer.slice(Begin, End); }
  Span slice(size_t From, size_t To) const;
  Span front() const { return slice(Begin, Begin); }
  Span back() const { return slice(End, End); }
  Location where() const;

  /// The white space that starts its first line.
  llvm::StringRef indent() const;
  bool startsLine() const;
  /// Whether only a comment follows it on its last line.
  bool endsLine() const;
  /// Up to the line's end, if only a comment follows.
  Span withTrailingComment() const;
  /// Its text, without the indentation of its first line on the others.
  std::string dedented() const;

  /// The lines of `Code` after the first get this span's indentation and the file's line ends.
  Edit replace(llvm::StringRef Code) const { return replace(Code, indent()); }
  Edit replace(llvm::StringRef Code, llvm::StringRef Indent) const;
  /// Removes its line too, if nothing else is on it.
  Edit remove() const;
};

/// Empty in a system header, and for a range that is only part of a macro's expansion.
std::optional<Span> spanOf(const clang::ASTContext &AST, clang::SourceRange Range);
/// Where the definition of a macro writes `Range`. The macro is the one that writes `Neighbour`.
std::optional<Span> spanInMacro(const clang::ASTContext &AST, clang::SourceRange Range,
                                clang::SourceLocation Neighbour);
/// With the semicolon that ends it.
std::optional<Span> statementSpan(const clang::ASTContext &AST, const clang::Stmt &Statement);
/// As it is written; empty where `spanOf` is.
std::string textOf(const clang::ASTContext &AST, const clang::Stmt &Node);

/// One level of indentation in `Function`.
std::string indentUnit(const clang::FunctionDecl &Function);
/// Puts `Unit` before each line.
std::string indented(llvm::StringRef Code, llvm::StringRef Unit);
/// `Code` on one line and without its directives, for a note.
std::string quotable(llvm::StringRef Code);
/// How often the identifier `Name` stands in `Text`.
unsigned countWord(llvm::StringRef Text, llvm::StringRef Name);

} // namespace smem::fixes
