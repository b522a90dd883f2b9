#include "checks/fixes/layout/LaunchSite.h"
#include "checks/explore/sizes/SizeFormula.h"
#include "checks/fixes/source/Syntax.h"
#include "checks/frontend/dialect/Spelling.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace smem::fixes {

static bool isLaunch(const CallExpr &Call) {
  const llvm::StringRef Name = calleeName(Call);
  return isa<CUDAKernelCallExpr>(Call) || Name.starts_with("cudaLaunch") ||
         (Name.starts_with("cudaGraph") && Name.contains("Node"));
}

/// The call that takes the grid, the block and the bytes.
static const CallExpr *configurationOf(const CallExpr *Launch) {
  const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(Launch);
  return Chevrons ? Chevrons->getConfig() : Launch;
}

/// Null if it passes none.
static const Expr *bytesOf(const CallExpr &Launch) {
  const CallExpr &Arguments = *configurationOf(&Launch);
  const unsigned Position = positionOfBytes(Arguments).value_or(UINT_MAX);
  return Position < Arguments.getNumArgs() && !Arguments.getArg(Position)->isDefaultArgument()
             ? Arguments.getArg(Position)
             : nullptr;
}

/// One use of a macro can hold several launches, which only their text tells apart.
static const CallExpr *findCall(const FixRequest &Request, const FunctionDecl &Host,
                                SourceLocation Place) {
  const ASTContext &AST = Request.ast();
  const Launch &Source = *Request.Witness.Source;
  const std::string &Entry = Request.Witness.Subject->Entry;
  const auto Likeness = [&](const CallExpr *Call) {
    const std::string Callee = spell(AST, Call->getCallee());
    return std::tuple(Callee == Source.KernelSpelling,
                      countWord(Callee, Entry) != 0 || calleeName(*Call) == Entry,
                      spell(AST, bytesOf(*Call)) == Source.DynamicBytes.Spelling);
  };
  std::vector<const CallExpr *> Calls = nodesIn<CallExpr>(Host.getBody());
  std::erase_if(Calls, [&](const CallExpr *Call) {
    return !isLaunch(*Call) || !covers(AST.getSourceManager(), Call->getSourceRange(), Place);
  });
  return Calls.empty() ? nullptr : std::ranges::max(Calls, {}, Likeness);
}

/// The member that `Node` assigns to; null if it does something else.
static const MemberExpr *assignedMember(const Stmt &Node) {
  return modifiedBy(Node) ? dyn_cast<MemberExpr>(modifiedBy(Node)) : nullptr;
}

/// The value that is stored in a configuration at `Place`.
static const Expr *storedValue(const FunctionDecl &Host, SourceLocation Place) {
  const SourceManager &Sources = Host.getASTContext().getSourceManager();
  for (const BinaryOperator *Store : nodesIn<BinaryOperator>(Host.getBody()))
    if (Store->getOpcode() == BO_Assign && assignedMember(*Store) &&
        covers(Sources, Store->getSourceRange(), Place))
      return Store->getRHS();
  for (const InitListExpr *List : nodesIn<InitListExpr>(Host.getBody()))
    for (const Expr *Value : List->inits())
      if (Value && Value->getType()->isIntegerType() &&
          covers(Sources, Value->getSourceRange(), Place) && !isa<ImplicitValueInitExpr>(Value))
        return Value;
  return nullptr;
}

/// The assignment that gives a block to the configuration that `Launch` uses; null unless there is
/// just one.
static const Stmt *blockAssignment(const FunctionDecl &Host, const CallExpr &Launch) {
  std::vector<const Stmt *> Stores = nodesIn<Stmt>(Host.getBody());
  std::erase_if(Stores, [&](const Stmt *Node) {
    const MemberExpr *Block = assignedMember(*Node);
    return !Block || Block->getMemberDecl()->getName() != "blockDim" || !baseVariable(Block) ||
           usesOf(*baseVariable(Block), &Launch).empty();
  });
  return Stores.size() == 1 ? Stores.front() : nullptr;
}

std::optional<unsigned> positionOfBytes(const CallExpr &Call) {
  // In a lambda, chevrons may stand for `cudaLaunchDevice`, whose first two arguments are Clang's.
  const llvm::StringRef Name = calleeName(Call);
  if (Name.starts_with("cudaLaunch"))
    return 4;
  return Name.contains("Configur") ? std::optional(2) : std::nullopt;
}

std::optional<LaunchSite> findLaunchSite(const FixRequest &Request) {
  if (!Request.hasLaunch())
    return std::nullopt;
  const Launch &Source = *Request.Witness.Source;
  const FunctionDecl *Host = Request.Source.functionAround(userLocation(Source.Site));
  const CallExpr *Call =
      Host ? findCall(Request, *Host, Request.Source.find(userLocation(Source.Site))) : nullptr;
  if (!Call)
    return std::nullopt;
  LaunchSite Site{Call, statementAround(*Host, *Call)};
  if (Source.Form == LaunchForm::Configuration) {
    Site.Bytes = storedValue(*Host, Request.Source.find(Source.DynamicBytesWhere));
    if (const Stmt *Store = blockAssignment(*Host, *Call))
      Site.Block = cast<Expr>(llvm::to_vector(Store->children()).back());
    return Site;
  }
  const CallExpr &Arguments = *configurationOf(Call);
  const unsigned Position = positionOfBytes(Arguments).value_or(UINT_MAX);
  if (Arguments.getNumArgs() < Position)
    return std::nullopt;
  Site.Block = Arguments.getArg(isa<CUDAKernelCallExpr>(Call) ? Position - 1 : 2);
  Site.BeforeBytes = Arguments.getArg(Position - 1);
  Site.Bytes = bytesOf(*Call);
  return Site;
}

/// Sets the count after the statement that sets the configuration's block.
static std::vector<Edit> storeByteCount(const LaunchSite &Site, const std::string &Bytes) {
  const Stmt *Store = blockAssignment(Site.host(), *Site.Call);
  if (!Store)
    return {};
  const MemberExpr &Block = *assignedMember(*Store);
  const bool IsGraphNode = calleeName(*Site.Call).starts_with("cudaGraph");
  const Gap Before = statementAround(Site.host(), *Store);
  return insertAt(Before.at(Before.Index + 1),
                  textOf(Before.ast(), *Block.getBase()) + (Block.isArrow() ? "->" : ".") +
                      (IsGraphNode ? "sharedMemBytes" : "dynamicSmemBytes") + " = " + Bytes + ";");
}

std::vector<Edit> addByteCount(const LaunchSite &Site, const std::string &Bytes) {
  if (!Site.BeforeBytes)
    return storeByteCount(Site, Bytes);
  const ASTContext &AST = Site.Statement.ast();
  const std::optional<Span> Whole = spanOf(AST, Site.Call->getSourceRange());
  const std::optional<Span> Last = spanOf(AST, Site.BeforeBytes->getSourceRange());
  const bool IsWrittenHere = spanOf(AST, Site.Call->getRParenLoc()) && Whole &&
                             (!isa<CUDAKernelCallExpr>(Site.Call) || Whole->text().contains("<<"));
  if (!IsWrittenHere || !Last)
    return {};
  return {Last->back().replace(", " + Bytes)};
}

std::string dimensionOf(const Expr &Shape, char Axis, const ASTContext &AST) {
  const Expr *Written = Shape.IgnoreUnlessSpelledInSource();
  if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(Written))
    Written = Cast->getSubExpr()->IgnoreImplicit();
  const unsigned Index = Axis - 'x';
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Written); Made && Made->getNumArgs() == 3)
    return textOf(AST, *Made->getArg(Index));
  const std::string Text = textOf(AST, *Written);
  if (Written->getType()->isIntegerType())
    return Index == 0 ? Text : "";
  return Text.empty() ? "" : asOperand(Text) + "." + Axis;
}

bool isOptIn(const CallExpr &Call) {
  const auto *Attribute = calleeName(Call) == "cudaFuncSetAttribute" && Call.getNumArgs() == 3
                              ? dyn_cast<DeclRefExpr>(Call.getArg(1)->IgnoreParenImpCasts())
                              : nullptr;
  return Attribute &&
         Attribute->getNameInfo().getAsString() == "cudaFuncAttributeMaxDynamicSharedMemorySize";
}

} // namespace smem::fixes
