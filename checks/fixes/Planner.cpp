#include "checks/fixes/Planner.h"
#include "checks/fixes/Confirmation.h"
#include "checks/frontend/lowering/KernelSymbol.h"
#include "clang/AST/DeclTemplate.h"

namespace smem::fixes {
namespace {

struct FixKind {
  Check Id;
  Plan (*Propose)(const FixRequest &);
  llvm::StringLiteral Advice; ///< For when no edit is confirmed and the plan knows no better.
};

constexpr FixKind Kinds[] = {
    {Check::MissingSync, planBlockBarrier,
     "put a barrier between the two accesses, where every thread of the block reaches it"},
    {Check::WarpSync, planWarpBarrier,
     "put '__syncwarp()' between the two accesses, with a mask of the lanes that reach it"},
    {Check::WriteRace, planAtomic,
     "use an atomic operation, or give each thread a place of its own"},
    {Check::AsyncWait, planAsyncWait,
     "wait for the asynchronous operation before its memory is used"},
    {Check::ClusterLifetime, planClusterBarrier,
     "synchronize the cluster before the first remote access and after the last"},
    {Check::ExternAlias, planSeparateExterns,
     "carve both arrays from one 'extern __shared__' buffer, and launch with the sum of their "
     "sizes"},
    {Check::PartitionOverlap, planMovedPartition,
     "start the later partition after the last element of the earlier one"},
    {Check::Misaligned, planAlignment,
     "align the array, and keep each offset and row length a multiple of the access's width"},
    {Check::LaunchSize, planLaunchSize, "launch with as many bytes as the kernel touches"},
    {Check::Limit, planOptIn, "use less shared memory, or opt in to more where the GPU has it"},
};

} // namespace

static const clang::FunctionDecl *findInstance(const Kernel &Subject, const Places &Source) {
  const clang::FunctionDecl *Written = Source.functionAround(Subject.Where);
  const clang::FunctionTemplateDecl *Template =
      Written ? Written->getDescribedFunctionTemplate() : nullptr;
  if (!Template)
    return Written;
  for (const clang::FunctionDecl *Instance : Template->specializations())
    if (Instance->hasBody(Instance) && kernelSymbol(*Instance) == Subject.Symbol)
      return Instance;
  return nullptr;
}

Plan planFor(const Finding &Fault, const Places &Source) {
  Plan Result;
  // Edits that come with a finding are in the offsets of the text it was found in.
  if (!Fault.Fix.empty() && Source.applied().empty())
    Result.add(Fault.Fix, {}, "");
  const auto *Kind = std::ranges::find(Kinds, Fault.Id, &FixKind::Id);
  if (Kind == std::end(Kinds) || !Fault.Witness || !Fault.Witness->Subject ||
      needsUnboundedRoom(Fault))
    return Result;
  if (const clang::FunctionDecl *Instance = findInstance(*Fault.Witness->Subject, Source))
    Result = Kind->Propose({*Fault.Witness, Source, *Instance});
  if (!Result.ByHand)
    Result.ByHand = Note{Fault.Where, Kind->Advice.str()};
  return Result;
}

} // namespace smem::fixes
