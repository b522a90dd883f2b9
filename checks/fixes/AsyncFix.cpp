// smem-async-wait: adds the wait or the proxy fence that an asynchronous operation lacks.
#include "checks/explore/sizes/SizeFormula.h"
#include "checks/fixes/Proposal.h"
#include "checks/fixes/barriers/Barriers.h"
#include "checks/fixes/barriers/Separation.h"
#include "checks/fixes/source/Syntax.h"

using namespace clang;

namespace smem::fixes {

static const CallExpr *findCall(const Stmt *Root, llvm::StringRef Name) {
  for (const CallExpr *Call : nodesIn<CallExpr>(Root))
    if (calleeName(*Call) == Name)
      return Call;
  return nullptr;
}

/// An instruction as a statement. It is guarded if the file also builds for older targets.
static std::string assembly(const Gap &Issue, llvm::StringRef Instructions, unsigned FromArch) {
  std::string Code = ("asm volatile(\"" + Instructions + "\" ::: \"memory\");").str();
  const std::optional<Span> Text = statementSpan(Issue.ast(), *Issue.next());
  if (!Text || !Text->Buffer.contains("__CUDA_ARCH__"))
    return Code;
  return "#if __CUDA_ARCH__ >= " + std::to_string(FromArch) + "\n" + Code + "\n#endif";
}

/// The wait that belongs to a library's `memcpy_async`, told by its first or last argument.
static std::string libraryWait(const CallExpr &Copy, const ASTContext &AST) {
  const Expr &Last = *Copy.getArg(Copy.getNumArgs() - 1);
  if (className(Last.getType()) == "pipeline")
    return asOperand(textOf(AST, Last)) + ".consumer_wait();";
  if (className(Last.getType()) == "barrier")
    return asOperand(textOf(AST, Last)) + ".arrive_and_wait();";
  const std::string Callee = textOf(AST, *Copy.getCallee());
  const size_t Qualifier = Callee.find("memcpy_async");
  return Callee.substr(0, Qualifier) + "wait(" + textOf(AST, *Copy.getArg(0)) + ");";
}

/// What would supply the missing step, in the dialect of the statement after `Issue`.
static std::vector<std::string> spellings(MissingOrder Missing, const Gap &Issue) {
  if (Missing == MissingOrder::ProxyFence)
    return {assembly(Issue, "fence.proxy.async.shared::cta;", 900)};
  if (const CallExpr *Copy = findCall(Issue.next(), "memcpy_async"); Copy && Copy->getNumArgs() > 0)
    return {libraryWait(*Copy, Issue.ast())};
  if (findCall(Issue.next(), "__pipeline_memcpy_async")) {
    if (findCall(Issue.Block.front().Node, "__pipeline_commit") ||
        findCall(Issue.function().getBody(), "__pipeline_commit"))
      return {"__pipeline_wait_prior(0);", "__pipeline_commit();\n__pipeline_wait_prior(0);"};
    return {"__pipeline_commit();\n__pipeline_wait_prior(0);"};
  }
  switch (Missing) {
  case MissingOrder::CopyWait:
    return {assembly(Issue, "cp.async.wait_all;", 800)};
  case MissingOrder::BulkWait:
    return {assembly(Issue, "cp.async.bulk.wait_group 0;", 900),
            assembly(Issue, "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;", 900)};
  case MissingOrder::MatrixWait:
    return {assembly(Issue, "wgmma.wait_group.sync.aligned 0;", 900)};
  default:
    return {};
  }
}

/// A wait that is there may follow no commit, or leave too many groups pending.
static void addMendedWaits(Plan &Fixes, const Stretch &Gaps) {
  for (Gap Place = Gaps.First; Place.Index < Gaps.Last; ++Place.Index) {
    const CallExpr *Wait = asCall(Place.next());
    if (!Wait || calleeName(*Wait) != "__pipeline_wait_prior")
      continue;
    if (!findCall(Place.function().getBody(), "__pipeline_commit"))
      Fixes.add(insertAt(Place, "__pipeline_commit();"), Place.where(),
                "insert '__pipeline_commit();' here");
    const int64_t Pending = constantValue(*Wait->getArg(0), Place.ast()).value_or(0);
    const std::optional<Span> Count = spanOf(Place.ast(), Wait->getArg(0)->getSourceRange());
    if (!Count || Pending == 0)
      continue;
    const bool IsLiteral = Count->text() == std::to_string(Pending);
    const std::string Fewer =
        IsLiteral ? std::to_string(Pending - 1) : Count->text().str() + " - 1";
    for (const std::string &Text : {Fewer, std::string("0")})
      Fixes.add({Count->replace(Text)}, Count->where(), "leave only " + Text + " groups pending");
  }
}

static void addStatement(Plan &Fixes, const Gap &Place, const std::string &Code) {
  std::string Shown;
  for (const llvm::StringRef Line : llvm::split(Code, '\n'))
    Shown += Line.starts_with("#") ? "" : (Shown.empty() ? "" : " ") + Line.str();
  Fixes.add(insertAt(Place, Code), Place.where(), "insert '" + Shown + "' here");
}

/// A wait or a fence serves only its own thread, so it goes before the barrier that publishes it.
static void addSteps(Plan &Fixes, const FixRequest &Request, const Stretch &Gaps,
                     llvm::ArrayRef<std::string> Steps) {
  Gap Place = Gaps.settle(Gaps.Last);
  bool BarrierFollows = false;
  for (size_t Index = Gaps.Last; Index-- > Gaps.First.Index && !BarrierFollows;) {
    BarrierFollows = isBarrier(Gaps.First.at(Index).next(), Scope::Warp);
    Place = BarrierFollows ? Gaps.First.at(Index) : Place;
  }
  const auto Barrier = placeBarrier(Place, Scope::Block, Request.Witness.Values.Block);
  for (const std::string &Code : Steps) {
    // A library's wait is a collective, and so needs the same place as a barrier.
    const bool IsCollective = !llvm::StringRef(Code).contains("asm ") && !Code.starts_with("__");
    if (Barrier || !IsCollective)
      addStatement(Fixes, Place, Code);
    if (Barrier && !IsCollective && !BarrierFollows)
      addStatement(Fixes, Place, Code + "\n" + Barrier->Barrier);
  }
}

Plan planAsyncWait(const FixRequest &Request) {
  Plan Fixes;
  const Evidence &Witness = Request.Witness;
  if (!Witness.First)
    return Fixes;
  const CodePath Earlier = Request.pathOf(*Witness.First);
  const std::vector<Gap> Levels = gapsAlong(Earlier);
  if (Levels.empty())
    return Fixes;
  // With no later access, it is the block's exit that comes too soon.
  const Gap End = Levels.front().at(Levels.front().statements().size());
  const std::vector<Stretch> Between =
      Witness.Second ? stretchesBetween(Earlier, Request.pathOf(*Witness.Second))
                     : std::vector{Stretch{End, End.Index}};
  for (const Stretch &Gaps : Between)
    addMendedWaits(Fixes, Gaps);
  for (const Stretch &Gaps : Between)
    addSteps(Fixes, Request, Gaps, spellings(Witness.Missing, Levels.back()));
  return Fixes;
}

} // namespace smem::fixes
