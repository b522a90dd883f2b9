#include "checks/fixes/barriers/Barriers.h"
#include "checks/fixes/source/Names.h"
#include "checks/fixes/source/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace smem::fixes {

static std::optional<Scope> groupScope(QualType Group) {
  const llvm::StringRef Name = className(Group);
  if (Name == "thread_block")
    return Scope::Block;
  if (Name == "cluster_group")
    return Scope::Cluster;
  // A `thread_group` is mostly a tile whose size is no constant.
  const bool IsPartOfWarp = llvm::is_contained<llvm::StringRef>(
      {"thread_block_tile", "coalesced_group", "thread_group"}, Name);
  return IsPartOfWarp ? std::optional(Scope::Warp) : std::nullopt;
}

/// The one statement of a user's function that gives no result; else null.
static const Stmt *soleStatementOf(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || !Callee->hasBody(Callee) || !Callee->getReturnType()->isVoidType() ||
      !isUserCode(Callee->getASTContext().getSourceManager(), Callee->getLocation()))
    return nullptr;
  const Gap Body{{{Callee->getBody(), Callee}}};
  return Body.statements().size() == 1 ? Body.next() : nullptr;
}

static std::optional<Scope> scopeWithin(const Stmt *Statement, unsigned Wrappers) {
  if (const auto *Assembly = dyn_cast_if_present<GCCAsmStmt>(Statement)) {
    const std::string Text = Assembly->getAsmString();
    return llvm::StringRef(Text).trim(" \t\n;") == "bar.sync 0" ? std::optional(Scope::Block)
                                                                : std::nullopt;
  }
  const CallExpr *Call = asCall(Statement);
  const llvm::StringRef Name = Call ? calleeName(*Call) : "";
  if (Name == "__syncthreads")
    return Scope::Block;
  if (Name == "__syncwarp")
    return Scope::Warp;
  if (const Stmt *Only = Call && Wrappers != 0 ? soleStatementOf(*Call) : nullptr)
    return scopeWithin(Only, Wrappers - 1);
  if (Name != "sync" && Name != "synchronize")
    return std::nullopt;
  // The groups' members are static, so this need not be a member call.
  if (const auto *Member = dyn_cast<MemberExpr>(Call->getCallee()->IgnoreImplicit()))
    return groupScope(Member->getBase()->IgnoreParenImpCasts()->getType());
  return Call->getNumArgs() == 1 ? groupScope(Call->getArg(0)->IgnoreParenImpCasts()->getType())
                                 : std::nullopt;
}

std::optional<Scope> barrierScope(const Stmt *Statement) {
  constexpr unsigned MaxWrappers = 3;
  return scopeWithin(Statement, MaxWrappers);
}

bool isBarrier(const Stmt *Statement, Scope AtLeast) { return barrierScope(Statement) >= AtLeast; }

bool holdsBarrier(const Gap &Place, Scope AtLeast, size_t From, size_t To) {
  const std::vector<const Stmt *> All = Place.statements();
  for (size_t Index = From; Index < std::min(To, All.size()); ++Index)
    if (isBarrier(All[Index], AtLeast))
      return true;
  return false;
}

/// A barrier of this scope under `Root` that `Fits` and would mean the same at `Place`.
static std::string copyBarrier(const Gap &Place, Scope Group, const Stmt *Root,
                               llvm::function_ref<bool(const CallExpr &)> Fits = nullptr) {
  for (const CallExpr *Call : nodesIn<CallExpr>(Root))
    if (const std::string Text = barrierScope(Call) == Group ? textOf(Place.ast(), *Call) : "";
        !Text.empty() && isVisibleAt(*Call, Place) && (!Fits || Fits(*Call)))
      return Text + ";";
  return "";
}

static std::string spellBarrier(const Gap &Place, Scope Group) {
  if (std::string Copy = copyBarrier(Place, Group, Place.function().getBody()); !Copy.empty())
    return Copy;
  const std::vector<const VarDecl *> Visible = visibleVariables(Place);
  for (const VarDecl *Variable : llvm::reverse(Visible))
    if (Variable->getIdentifier() && groupScope(Variable->getType()) == Group)
      return Variable->getNameAsString() + ".sync();";
  if (Group == Scope::Block) {
    // A file that wraps its barriers may do so for another platform, or to trace them.
    for (const FunctionDecl *Function : reachedFrom(*Place.Block.front().Function))
      if (std::string Copy = copyBarrier(Place, Group, Function->getBody()); !Copy.empty())
        return Copy;
    return "__syncthreads();";
  }
  const std::optional<Span> Text = spanOf(Place.ast(), Place.function().getLocation());
  if (Text && Text->Buffer.contains("cg::this_cluster"))
    return "cg::this_cluster().sync();";
  if (Text && Text->Buffer.contains("cooperative_groups"))
    return "cooperative_groups::this_cluster().sync();";
  return R"(asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");)";
}

/// The mask that a warp's intrinsic is given; null for any other call.
static const Expr *maskOf(const CallExpr &Call) {
  const llvm::StringRef Name = calleeName(Call);
  const bool HasMask = Name == "__syncwarp" || (Name.starts_with("__") && Name.ends_with("_sync"));
  return HasMask && Call.getNumArgs() != 0 ? Call.getArg(0) : nullptr;
}

static std::optional<uint32_t> constantMask(const CallExpr &Call, const ASTContext &AST) {
  return maskOf(Call) ? constantValue(*maskOf(Call), AST) : std::nullopt;
}

/// As a collective of the same block names its lanes, or as one nearby names just these.
static std::string ownMask(const Gap &Place, std::optional<uint32_t> Lanes) {
  const auto Spell = [&](const CallExpr &Call) {
    const Expr *Mask = maskOf(Call);
    return Mask && isInert(*Mask) && isVisibleAt(*Mask, Place) ? textOf(Place.ast(), *Mask) : "";
  };
  for (const FunctionDecl *Function : reachedFrom(Place.function()))
    for (const CallExpr *Call : nodesIn<CallExpr>(Function->getBody()))
      if (Lanes && constantMask(*Call, Place.ast()) == Lanes && !Spell(*Call).empty())
        return Spell(*Call);
  for (const Stmt *Statement : Place.statements())
    for (const CallExpr *Call :
         isa<IfStmt>(Statement) ? std::vector<const CallExpr *>() : nodesIn<CallExpr>(Statement))
      if (!constantMask(*Call, Place.ast()) && !Spell(*Call).empty())
        return Spell(*Call);
  return "";
}

/// A number would be right for this instantiation only.
static bool isUnderTemplateCondition(const Gap &Place) {
  return llvm::any_of(Place.Block, [](const PathNode &Step) {
    const Expr *Condition = conditionOf(*Step.Node);
    return Condition && dependsOnTemplate(*Condition, *Step.Function);
  });
}

/// Whether the threads that miss `Place` do so by returning from the kernel before its statement.
static bool isOnlyAfterExit(const FixRequest &Request, const Gap &Place,
                            llvm::function_ref<Arrival(const llvm::BasicBlock &)> ArrivalAt) {
  const llvm::BasicBlock *Outermost = Request.Flow.blockAt(gapsDownTo(Place).front());
  const Arrival Own = ArrivalAt(*Request.Flow.blockAt(Place));
  return Own.OthersExit && &Place.function() == &Request.Kernel && Outermost &&
         ArrivalAt(*Outermost).Splits == Own.Splits;
}

static std::string spellWarpBarrier(const FixRequest &Request, const Gap &Place,
                                    const llvm::BasicBlock &At) {
  Convergence &Threads = Request.Flow.threads();
  // A barrier of this block or of one around it names the right lanes, if the same ones get here.
  const std::vector<Gap> Levels = gapsDownTo(Place);
  for (const Gap &Level : llvm::reverse(Levels)) {
    const llvm::BasicBlock *Outer = Request.Flow.blockAt(Level);
    if (!Outer || Threads.ofWarp(*Outer, nullptr).Splits != Threads.ofWarp(At, nullptr).Splits)
      break;
    for (const Stmt *Statement : Level.statements())
      if (barrierScope(Statement) == Scope::Warp)
        if (std::string Copy = copyBarrier(Place, Scope::Warp, Statement); !Copy.empty())
          return Copy;
  }
  std::optional<uint32_t> Lanes = Threads.lanesAt(At);
  if (const std::string Mask = Lanes == AllLanes ? "" : ownMask(Place, Lanes); !Mask.empty())
    return "__syncwarp(" + Mask + ");";
  if (Lanes && Lanes != AllLanes && !isUnderTemplateCondition(Place))
    return llvm::formatv("__syncwarp({0:x8});", *Lanes);
  if (Lanes != AllLanes && !isOnlyAfterExit(Request, Place, [&](const llvm::BasicBlock &Block) {
        return Threads.ofWarp(Block, nullptr);
      }))
    return "";
  const std::string Copy =
      copyBarrier(Place, Scope::Warp, Place.function().getBody(), [&](const CallExpr &Call) {
        const bool IsWrapper =
            Call.getNumArgs() == 0 && isa<DeclRefExpr>(Call.getCallee()->IgnoreImplicit());
        return IsWrapper || constantMask(Call, Place.ast()) == AllLanes;
      });
  return Copy.empty() ? "__syncwarp();" : Copy;
}

std::optional<Placement> placeBarrier(const FixRequest &Request, const Gap &Place, Scope Group) {
  const llvm::BasicBlock *At = Request.Flow.blockAt(Place);
  // Nobody expects `a += b` to wait for other threads.
  const FunctionDecl &Function = Place.function();
  if (!At || isConstexprFunction(Function) ||
      (Function.isOverloadedOperator() && Function.getOverloadedOperator() != OO_Call))
    return std::nullopt;
  const auto ArrivalAt = [&](const llvm::BasicBlock &Block) {
    return Request.Flow.threads().ofBlock(Block);
  };
  const bool AfterExit = Group != Scope::Warp && ArrivalAt(*At).Splits != 0;
  if (AfterExit && !isOnlyAfterExit(Request, Place, ArrivalAt))
    return std::nullopt;
  const std::string Barrier =
      Group == Scope::Warp ? spellWarpBarrier(Request, Place, *At) : spellBarrier(Place, Group);
  if (Barrier.empty())
    return std::nullopt;
  return Placement{onlyOnDevice(Barrier, Function), AfterExit};
}

} // namespace smem::fixes
