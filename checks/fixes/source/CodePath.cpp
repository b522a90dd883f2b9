#include "checks/fixes/source/CodePath.h"
#include "checks/fixes/source/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace smem::fixes {

static void descend(CodePath &Path, const SourceManager &Sources, SourceLocation Place) {
  for (;;) {
    const PathNode Last = Path.back();
    const auto Children = Last.Node->children();
    const auto Inner = llvm::find_if(Children, [&](const Stmt *Child) {
      return Child && covers(Sources, Child->getSourceRange(), Place);
    });
    if (Inner == Children.end() || isa<LambdaExpr>(Last.Node))
      return;
    Path.push_back({*Inner, Last.Function});
  }
}

/// Cuts `Path` back to the call that leads to `Place`, and enters the callee.
static bool enterCall(CodePath &Path, const SourceManager &Sources, SourceLocation Place) {
  for (size_t Size = Path.size(); !endsInBody(llvm::ArrayRef(Path).take_front(Size)); --Size) {
    const auto *Call = dyn_cast<CallExpr>(Path[Size - 1].Node);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (Callee && Callee->hasBody(Callee) &&
        covers(Sources, Callee->getBody()->getSourceRange(), Place)) {
      Path.resize(Size);
      Path.push_back({Callee->getBody(), Callee});
      return true;
    }
  }
  return false;
}

CodePath pathTo(const Places &Source, const FunctionDecl &Kernel, const CallStack &Stack) {
  const SourceManager &Sources = Source.ast().getSourceManager();
  CodePath Path{{Kernel.getBody(), &Kernel}};
  for (const Frame &Call : llvm::reverse(Stack)) {
    if (Call.InLibrary)
      break;
    const SourceLocation Place = Source.find(Call.Where);
    if (&Call != &Stack.back() && !enterCall(Path, Sources, Place))
      break;
    descend(Path, Sources, Place);
  }
  return Path;
}

static bool extendTo(CodePath &Path, const Stmt &Target) {
  const PathNode Last = Path.back();
  if (Last.Node == &Target)
    return true;
  for (const Stmt *Child : Last.Node->children()) {
    Path.push_back({Child, Last.Function});
    if (Child && extendTo(Path, Target))
      return true;
    Path.pop_back();
  }
  return false;
}

CodePath pathTo(const FunctionDecl &Function, const Stmt &Target) {
  CodePath Path{{Function.getBody(), &Function}};
  return Function.getBody() && extendTo(Path, Target) ? Path : CodePath();
}

bool endsInBody(llvm::ArrayRef<PathNode> Path) {
  return Path.back().Node == Path.back().Function->getBody();
}

bool endsInBlock(llvm::ArrayRef<PathNode> Path) {
  const Stmt *Node = Path.back().Node;
  if (isa<CompoundStmt>(Node) || Path.size() < 2)
    return isa<CompoundStmt>(Node);
  const Stmt *Parent = Path[Path.size() - 2].Node;
  if (const auto *If = dyn_cast<IfStmt>(Parent))
    return Node == If->getThen() || Node == If->getElse();
  if (const auto *Do = dyn_cast<DoStmt>(Parent))
    return Node == Do->getBody();
  return isLoop(*Parent) && Node == llvm::to_vector(Parent->children()).back();
}

const Expr *argumentFor(llvm::ArrayRef<PathNode> Path, const ParmVarDecl &Parameter) {
  const auto *Call = Path.size() < 2 ? nullptr : dyn_cast<CallExpr>(Path[Path.size() - 2].Node);
  if (!Call || Parameter.getDeclContext() != Path.back().Function)
    return nullptr;
  const bool ObjectIsArgument =
      isa<CXXOperatorCallExpr>(Call) && isa<CXXMethodDecl>(Path.back().Function);
  const unsigned Index = Parameter.getFunctionScopeIndex() + (ObjectIsArgument ? 1 : 0);
  return Index < Call->getNumArgs() ? Call->getArg(Index) : nullptr;
}

} // namespace smem::fixes
