#include "checks/fixes/barriers/ThreadDependence.h"
#include "checks/fixes/source/Syntax.h"

using namespace clang;

namespace smem::fixes {

ThreadDependence::ThreadDependence(llvm::ArrayRef<PathNode> Path) {
  for (size_t Size = 1; Size <= Path.size(); ++Size) {
    const llvm::ArrayRef Entered = Path.take_front(Size);
    if (!endsInBody(Entered))
      continue;
    for (const ParmVarDecl *Parameter : Entered.back().Function->parameters())
      if (varies(argumentFor(Entered, *Parameter)))
        Varying.insert(Parameter);
    size_t Known = 0;
    do {
      Known = Varying.size();
      propagate(Entered.back().Node, nullptr);
    } while (Known != Varying.size());
  }
}

static bool isThreadIndex(const Stmt &Node) {
  if (const auto *Assembly = dyn_cast<GCCAsmStmt>(&Node))
    return llvm::StringRef(Assembly->getAsmString()).contains("laneid");
  if (const auto *Call = dyn_cast<CallExpr>(&Node))
    return calleeName(*Call).starts_with("__nvvm_read_ptx_sreg_lane") ||
           calleeName(*Call).starts_with("__nvvm_read_ptx_sreg_tid");
  return builtinMember(Node).first == "threadIdx";
}

bool ThreadDependence::readsThreadIndex(const FunctionDecl &Function) const {
  const auto [Entry, IsFirst] = ReadsThreadIndex.emplace(&Function, false);
  if (IsFirst)
    Entry->second = varies(Function.getBody());
  return Entry->second;
}

bool ThreadDependence::varies(const Stmt *Value) const {
  if (!Value)
    return false;
  if (isThreadIndex(*Value))
    return true;
  if (const auto *Name = dyn_cast<DeclRefExpr>(Value))
    return Varying.contains(Name->getDecl());
  if (const auto *Call = dyn_cast<CallExpr>(Value)) {
    if (calleeName(*Call).starts_with("__syncthreads"))
      return false;
    if (Call->getDirectCallee() && readsThreadIndex(*Call->getDirectCallee()))
      return true;
  }
  return !isa<UnaryExprOrTypeTraitExpr>(Value) &&
         llvm::any_of(Value->children(), [&](const Stmt *Child) { return varies(Child); });
}

void ThreadDependence::propagate(const Stmt *Node, const Stmt *Control) {
  if (!Node)
    return;
  if (const auto *Group = dyn_cast<DeclStmt>(Node)) {
    for (const VarDecl *Variable : variablesIn(Group)) {
      DeclaredUnder[Variable] = Control;
      if (varies(Variable->getInit()))
        Varying.insert(Variable);
    }
  }
  if (const Expr *Place = modifiedBy(*Node)) {
    const VarDecl *Variable = baseVariable(Place);
    const bool IsOwnValue = Variable && Variable->hasLocalStorage() &&
                            (namedVariable(Place) || !Variable->getType()->isPointerType());
    if (IsOwnValue && (varies(Node) || DeclaredUnder[Variable] != Control))
      Varying.insert(Variable);
  }
  const Stmt *Inner = varies(conditionOf(*Node)) ? Node : Control;
  for (const Stmt *Child : Node->children())
    propagate(Child, Inner);
}

} // namespace smem::fixes
