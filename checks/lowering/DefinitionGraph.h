// Which definitions a kernel reaches, and whether they are sound.
#pragma once

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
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
};

struct Reach {
  std::vector<clang::Decl *> Definitions; ///< Of functions and of variables that are not local.
  std::vector<const clang::VarDecl *> SharedVariables;
  std::optional<Breakage> Broken; ///< The first that was met.
};

/// Reads each definition once, however many kernels reach it.
class DefinitionGraph {
public:
  struct Node;

  explicit DefinitionGraph(ParsedFile &Parsed);
  ~DefinitionGraph();

  Reach reachOf(const clang::FunctionDecl &Kernel);
  /// The first error in its text, or in its instantiation.
  std::optional<Breakage> errorIn(const clang::Decl &Definition) const;

private:
  const Node &nodeOf(clang::Decl &Definition);

  ParsedFile &Parsed;
  llvm::DenseMap<const clang::Decl *, std::unique_ptr<Node>> Nodes;
};

} // namespace smem
