#include "checks/fixes/Planner.h"
#include "checks/fixes/confirm/Confirmation.h"
#include "checks/frontend/lowering/Symbols.h"
#include "checks/model/DebugPlaces.h"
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
    {Check::UnstatedAssumption, planHostCheck,
     "check the condition before the launch, or make the kernel right without it"},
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

/// Whether all threads store one value, as in clearing an array.
static bool isFill(const FixRequest &Request, const AccessEvidence &Store) {
  return llvm::any_of(Request.Flow.Code->Sites, [&](const Site &Each) {
    const bool IsPlain = llvm::isa<llvm::StoreInst>(Each.Inst);
    return Each.isSharedAccess() && (IsPlain || Each.StoresConstant) &&
           callStackOf(*Each.Inst, *Request.Witness.Subject) == Store.Stack &&
           (!IsPlain || Request.Flow.threads().isUniform(*Each.Inst->getOperand(0)));
  });
}

/// If nobody reads the first of two stores, they were meant for different places: an order between
/// them would hide the fault and still lose a value. Only a fill is stored to be overwritten.
static bool losesValue(const FixRequest &Request) {
  const auto BothStore = [](const Evidence *Race) {
    return Race->First && Race->Second && Race->First->Kind == AccessKind::Write &&
           Race->Second->Kind == AccessKind::Write;
  };
  const Evidence &Own = Request.Witness;
  if (!BothStore(&Own) || isFill(Request, *Own.First))
    return false;
  return llvm::all_of(Request.Related, [&](const Evidence *Race) {
    return BothStore(Race) ||
           (Race->First->Stack != Own.First->Stack && Race->Second->Stack != Own.Second->Stack);
  });
}

Plan planFor(const Finding &Fault, llvm::ArrayRef<Finding> Related, const Places &Source) {
  Plan Result;
  // Edits that come with a finding are in the offsets of the text it was found in.
  if (!Fault.Fix.empty() && Source.applied().empty())
    Result.add(Fault.Fix, {}, "");
  const auto *Kind = std::ranges::find(Kinds, Fault.Id, &FixKind::Id);
  if (Kind == std::end(Kinds) || !Fault.Witness || !Fault.Witness->Subject ||
      (Fault.Id != Check::Limit && !Fault.Witness->Source) || needsUnboundedRoom(Fault))
    return Result;
  const Evidence &Witness = *Fault.Witness;
  if (Witness.Missing == MissingOrder::TmemCommit || Witness.Missing == MissingOrder::TmemWait) {
    Result.ByHand = Note{
        Fault.Where,
        Witness.Missing == MissingOrder::TmemCommit
            ? "follow the first with tcgen05.commit, and wait on that mbarrier before the second"
            : "follow the first with tcgen05.wait, and then signal the thread that makes the "
              "second"};
  } else if (const clang::FunctionDecl *Instance = findInstance(*Witness.Subject, Source)) {
    // These edit only the host, and their kernel may have been given no code.
    KernelFlow Flow(Fault.Id == Check::Limit || Fault.Id == Check::UnstatedAssumption
                        ? nullptr
                        : std::make_shared<const KernelCode>(Witness.Subject),
                    Witness, Source);
    FixRequest Request{Witness, Source, *Instance, Flow};
    for (const Finding &Other : Related)
      if (lacksOrder(Other.Id) && Other.Witness != Fault.Witness &&
          Other.Witness->Subject == Witness.Subject && !Other.Variable.empty())
        Request.Related.push_back(Other.Witness.get());
    if (lacksOrder(Fault.Id) && losesValue(Request))
      Result.ByHand = Note{Fault.Where, "nothing reads the first value, so check both indices; "
                                        "ordering the two stores would only hide its loss"};
    else
      Result = Kind->Propose(Request);
  }
  if (!Result.ByHand)
    Result.ByHand = Note{Fault.Where, Kind->Advice.str()};
  return Result;
}

} // namespace smem::fixes
