#include "checks/rules/Rules.h"
#include "checks/kernel/KernelCode.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

std::vector<RulePointer> makeRules(const RunState &State, ObservationLog &Log,
                                   const AnalysisOptions &Options, bool OrdersPartOfBlock) {
  const Kernel &Subject = State.Subject;
  const auto Externs = llvm::count_if(
      Subject.Variables, [](const SharedVariable &Variable) { return Variable.IsDynamic; });
  const bool UsesAsyncProxy = State.Code.HasTiles || State.Code.uses(Effect::BulkCopy);

  std::vector<RulePointer> Rules;
  Rules.push_back(watchBounds(State, Log));
  Rules.push_back(watchAlignment(State, Log, Options.Enabled));
  Rules.push_back(watchRaces(State, Log, OrdersPartOfBlock));
  Rules.push_back(watchDivergence(State, Log, Options.Enabled));
  Rules.push_back(watchBreaches(State, Log));
  Rules.push_back(watchUninitializedReads(State, Log));
  Rules.push_back(watchEscapes(State, Log));
  if (Externs > 0 && State.Spec.Values.DynamicBytes)
    Rules.push_back(watchLaunchSize(State, Log));
  if (Externs > 1 || !llvm::all_of(Subject.Carvings, std::mem_fn(&CarvingLocal::IsReference)))
    Rules.push_back(watchOverlaps(State, Log));
  if (State.Code.HasPhases)
    Rules.push_back(watchMbarriers(State, Log));
  if (llvm::any_of(State.Sites,
                   [](const Site &Place) { return usesTensorMemory(Place.Spec.Kind); }))
    Rules.push_back(watchTmemRaces(State, Log));
  if (UsesAsyncProxy)
    Rules.push_back(watchProxyFences(State, Log));
  if (State.Blocks > 1)
    Rules.push_back(watchClusterLifetime(State, Log));
  if (Options.Enabled.contains(Check::BankConflict))
    Rules.push_back(watchBankConflicts(State, Log));
  if (Options.Enabled.contains(Check::RedundantBarrier))
    Rules.push_back(watchRedundantBarriers(State, Log));
  if (Options.Enabled.contains(Check::UnusedBytes) && State.Spec.Values.DynamicBytes)
    Rules.push_back(watchUnusedBytes(State, Log, Options.Targets));
  return Rules;
}

} // namespace smem
