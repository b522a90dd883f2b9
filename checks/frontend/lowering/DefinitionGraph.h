// Which definitions a kernel reaches, and whether they are sound.
#pragma once

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clang {
class Decl;
class FunctionDecl;
class VarDecl;
} // namespace clang

namespace smem {

class ParsedFile;

/// Why a definition cannot be trusted.
struct Breakage {
  clang::SourceLocation Where;
  std::string Message;
  bool WhateverTheArguments = false; ///< No other template arguments would avoid it.
  bool LacksName = false;            ///< Other errors are likely to follow from it.
};

struct Reach {
  std::vector<clang::Decl *> Definitions; ///< Of functions and of variables that are not local.
  std::vector<const clang::VarDecl *> SharedVariables;
  std::optional<Breakage> Broken; ///< The likeliest cause.
  std::vector<const clang::FunctionDecl *>
      Undefined;                      ///< The user's functions that have no body here.
  clang::SourceLocation IndirectCall; ///< The first that was met.
  bool HasUnknownEffect = false;      ///< It calls a placeholder.
};

/// Reads each definition once, however many kernels reach it.
class DefinitionGraph {
public:
  struct Node;

  explicit DefinitionGraph(ParsedFile &Parsed);
  ~DefinitionGraph();

  Reach reachOf(const clang::FunctionDecl &Kernel);
  /// The first error in its text, or in its instantiation.
  std::optional<Breakage> errorIn(const clang::Decl &Definition);

private:
  const Node &nodeOf(clang::Decl &Definition);

  void indexNewErrors();

  ParsedFile &Parsed;
  size_t IndexedErrors = 0;
  /// Indices of errors in code as it is written, by their place and by each #include on the way.
  std::multimap<clang::SourceLocation, size_t> ErrorsByPlace;
  llvm::DenseMap<const clang::Decl *, size_t> ErrorsByInstance;
  llvm::DenseMap<const clang::Decl *, std::unique_ptr<Node>> Nodes;
};

} // namespace smem
