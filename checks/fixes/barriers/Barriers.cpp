#include "checks/fixes/barriers/Barriers.h"
#include "checks/fixes/barriers/LaneMask.h"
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
  return Name == "thread_block_tile" ? std::optional(Scope::Warp) : std::nullopt;
}

std::optional<Scope> barrierScope(const Stmt *Statement) {
  const CallExpr *Call = asCall(Statement);
  const llvm::StringRef Name = Call ? calleeName(*Call) : "";
  if (Name == "__syncthreads")
    return Scope::Block;
  if (Name == "__syncwarp")
    return Scope::Warp;
  if (Name != "sync" && Name != "synchronize")
    return std::nullopt;
  // The groups' members are static, so this need not be a member call.
  if (const auto *Member = dyn_cast<MemberExpr>(Call->getCallee()->IgnoreImplicit()))
    return groupScope(Member->getBase()->IgnoreParenImpCasts()->getType());
  return Call->getNumArgs() == 1 ? groupScope(Call->getArg(0)->IgnoreParenImpCasts()->getType())
                                 : std::nullopt;
}

bool isBarrier(const Stmt *Statement, Scope AtLeast) { return barrierScope(Statement) >= AtLeast; }

bool holdsBarrier(const Gap &Place, Scope AtLeast, size_t From, size_t To) {
  const std::vector<const Stmt *> All = Place.statements();
  for (size_t Index = From; Index < std::min(To, All.size()); ++Index)
    if (isBarrier(All[Index], AtLeast))
      return true;
  return false;
}

/// The gaps that lead to `Place`, outermost first, and `Place` itself.
static std::vector<Gap> gapsDownTo(const Gap &Place) {
  std::vector<Gap> Gaps = gapsAlong(Place.Block);
  if (!Gaps.empty() && Gaps.back().Block == Place.Block)
    Gaps.pop_back();
  Gaps.push_back(Place);
  return Gaps;
}

/// The parameters and locals that can be named at `Place`, innermost last.
static std::vector<const VarDecl *> visibleVariables(const Gap &Place) {
  std::vector<const VarDecl *> Visible(Place.function().param_begin(),
                                       Place.function().param_end());
  for (const Gap &Level : gapsDownTo(Place))
    for (const auto [Index, Statement] : llvm::enumerate(Level.statements()))
      if (&Level.function() == &Place.function() && Index < Level.Index && isa<DeclStmt>(Statement))
        llvm::append_range(Visible, variablesIn(Statement));
  return Visible;
}

/// A barrier of this scope under `Root` that would mean the same at `Place`.
static std::string copyBarrier(const Gap &Place, Scope Group, const Stmt *Root) {
  const std::vector<const VarDecl *> Visible = visibleVariables(Place);
  const auto IsHidden = [&](const Stmt &Node) {
    const auto *Name = dyn_cast<DeclRefExpr>(&Node);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    return Variable && Variable->hasLocalStorage() && !llvm::is_contained(Visible, Variable);
  };
  for (const CallExpr *Call : nodesIn<CallExpr>(Root))
    if (const std::string Text = barrierScope(Call) == Group ? textOf(Place.ast(), *Call) : "";
        !Text.empty() && !anyNode(Call, IsHidden))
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
  if (Group == Scope::Block)
    return "__syncthreads();";
  const std::optional<Span> Text = spanOf(Place.ast(), Place.function().getLocation());
  if (Text && Text->Buffer.contains("cg::this_cluster"))
    return "cg::this_cluster().sync();";
  if (Text && Text->Buffer.contains("cooperative_groups"))
    return "cooperative_groups::this_cluster().sync();";
  return R"(asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");)";
}

namespace {
/// The ways out of a statement that only some threads take.
struct Jumps {
  bool Return = false;
  bool Break = false;
  bool Continue = false;
};
} // namespace

static Jumps divergentJumps(const Stmt *Node, const ThreadDependence &Threads, bool Diverged) {
  if (!Node || isa<Expr>(Node))
    return {};
  Jumps Found{Diverged && isa<ReturnStmt, GotoStmt>(Node), Diverged && isa<BreakStmt>(Node),
              Diverged && isa<ContinueStmt>(Node)};
  Diverged = Diverged || Threads.varies(conditionOf(*Node));
  for (const Stmt *Child : Node->children()) {
    const Jumps Inner = divergentJumps(Child, Threads, Diverged);
    Found.Return |= Inner.Return;
    Found.Break |= Inner.Break && !isLoop(*Node) && !isa<SwitchStmt>(Node);
    Found.Continue |= Inner.Continue && !isLoop(*Node);
  }
  return Found;
}

/// The jumps by which threads miss `Level`, in this pass through its block or in a later one.
static Jumps jumpsPast(const Gap &Level, const ThreadDependence &Threads, Scope Group) {
  const bool Repeats = Level.owner() && isLoop(*Level.owner());
  Jumps Found;
  for (const auto [Index, Statement] : llvm::enumerate(Level.statements())) {
    // A barrier after the jump shows that the whole group takes it alike, or may.
    if (holdsBarrier(Level, Group, Index + 1))
      continue;
    const Jumps Inner = divergentJumps(Statement, Threads, false);
    const bool IsBefore = Index < Level.Index;
    const bool LeavesLoop = Repeats && !holdsBarrier(Level, Group);
    Found.Return |= Inner.Return && (IsBefore || LeavesLoop);
    Found.Break |= Inner.Break && (IsBefore || LeavesLoop);
    Found.Continue |= Inner.Continue && IsBefore;
  }
  return Found;
}

static std::optional<Placement> placeWarpBarrier(const Gap &Place, const ThreadDependence &Threads,
                                                 const Dim3 &Block) {
  for (const Stmt *Statement : Place.statements())
    if (barrierScope(Statement) == Scope::Warp)
      if (const std::string Copy = copyBarrier(Place, Scope::Warp, Statement); !Copy.empty())
        return Placement{Copy};
  const std::optional<uint32_t> Mask = arrivingLanes(Place.Block, Threads, Block);
  if (!Mask)
    return std::nullopt;
  return Placement{*Mask == AllLanes ? "__syncwarp();"
                                     : llvm::formatv("__syncwarp({0:x8});", *Mask).str()};
}

std::optional<Placement> placeBarrier(const Gap &Place, Scope Group, const Dim3 &Block) {
  const ThreadDependence Threads(Place.Block);
  const std::vector<Gap> Levels = gapsDownTo(Place);
  bool AfterExit = false;
  size_t Trusted = 0; // The whole group is known to get this far down the path.
  for (const Gap &Level : llvm::reverse(Levels)) {
    const Jumps Missed = jumpsPast(Level, Threads, Group);
    const bool InKernel = Level.Block.back().Function == Level.Block.front().Function;
    if (Missed.Break || Missed.Continue || (Missed.Return && !InKernel))
      return std::nullopt;
    AfterExit |= Missed.Return;
    if (holdsBarrier(Level, std::max(Group, Scope::Block))) {
      Trusted = Level.Block.size();
      break;
    }
  }
  if (Group == Scope::Warp)
    return placeWarpBarrier(Place, Threads, Block);
  for (size_t Index = Trusted; Index + 1 < Place.Block.size(); ++Index) {
    const Expr *Condition = conditionOf(*Place.Block[Index].Node);
    if (Condition != Place.Block[Index + 1].Node && Threads.varies(Condition))
      return std::nullopt;
  }
  return Placement{spellBarrier(Place, Group), AfterExit};
}

} // namespace smem::fixes
