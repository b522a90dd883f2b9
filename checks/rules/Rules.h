// The checks that observe runs.
#pragma once

#include "checks/rules/Rule.h"

namespace smem {

using RulePointer = std::unique_ptr<Rule>;

/// smem-missing-sync, smem-warp-sync, smem-write-race and smem-async-wait, which are one
/// conflict told apart by what would mend it.
RulePointer watchRaces(const RunState &State, ObservationLog &Log, bool OrdersPartOfBlock);
/// The part of smem-async-wait that is about proxy fences.
RulePointer watchProxyFences(const RunState &State, ObservationLog &Log);
/// smem-extern-alias and smem-partition-overlap.
RulePointer watchOverlaps(const RunState &State, ObservationLog &Log);
/// smem-out-of-bounds.
RulePointer watchBounds(const RunState &State, ObservationLog &Log);
/// smem-launch-size. Its observation is at the access, and is worded where the launch is known.
RulePointer watchLaunchSize(const RunState &State, ObservationLog &Log);
/// smem-misaligned and smem-undeclared-alignment.
RulePointer watchAlignment(const RunState &State, ObservationLog &Log, CheckSet Enabled);
/// smem-divergent-barrier and smem-exit-before-barrier.
RulePointer watchDivergence(const RunState &State, ObservationLog &Log, CheckSet Enabled);
/// smem-async-wait and smem-missing-sync in tensor memory.
RulePointer watchTmemRaces(const RunState &State, ObservationLog &Log);
/// The two parts of smem-invalid-operation: single instructions, and the phases of mbarriers.
RulePointer watchBreaches(const RunState &State, ObservationLog &Log);
RulePointer watchMbarriers(const RunState &State, ObservationLog &Log);
RulePointer watchUninitializedReads(const RunState &State, ObservationLog &Log);
RulePointer watchEscapes(const RunState &State, ObservationLog &Log);
RulePointer watchClusterLifetime(const RunState &State, ObservationLog &Log);
RulePointer watchBankConflicts(const RunState &State, ObservationLog &Log);
/// Needs `Detail::Outputs`.
RulePointer watchRedundantBarriers(const RunState &State, ObservationLog &Log);
RulePointer watchUnusedBytes(const RunState &State, ObservationLog &Log,
                             llvm::ArrayRef<std::string> Targets);

/// The default checks always watch, since a fault that is not to be reported still explains others.
std::vector<RulePointer> makeRules(const RunState &State, ObservationLog &Log,
                                   const AnalysisOptions &Options, bool OrdersPartOfBlock);

/// The option `Strict` of smem-extern-alias, which needs no run.
std::optional<Finding> checkStrictAlias(const std::shared_ptr<const Kernel> &Subject);

} // namespace smem
