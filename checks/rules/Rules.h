// The checks that observe runs.
#pragma once

#include "checks/rules/Rule.h"

namespace smem {

using RulePointer = std::unique_ptr<Rule>;

/// smem-missing-sync, smem-warp-sync, smem-write-race and smem-async-wait, which are one
/// conflict told apart by what would mend it.
RulePointer watchRaces(const RunState &State, SightingLog &Log);
/// The part of smem-async-wait that is about proxy fences.
RulePointer watchProxyFences(const RunState &State, SightingLog &Log);
/// smem-extern-alias and smem-partition-overlap.
RulePointer watchOverlaps(const RunState &State, SightingLog &Log);
/// smem-out-of-bounds.
RulePointer watchBounds(const RunState &State, SightingLog &Log);
/// smem-launch-size. Its sighting is at the access, and is worded where the launch is known.
RulePointer watchLaunchSize(const RunState &State, SightingLog &Log);
/// smem-misaligned and smem-undeclared-alignment.
RulePointer watchAlignment(const RunState &State, SightingLog &Log, CheckSet Enabled);
/// smem-divergent-barrier and smem-exit-before-barrier.
RulePointer watchDivergence(const RunState &State, SightingLog &Log, CheckSet Enabled);
RulePointer watchUninitializedReads(const RunState &State, SightingLog &Log);
RulePointer watchEscapes(const RunState &State, SightingLog &Log);
RulePointer watchClusterLifetime(const RunState &State, SightingLog &Log);
RulePointer watchBankConflicts(const RunState &State, SightingLog &Log);
/// Needs `Detail::Everything`.
RulePointer watchRedundantBarriers(const RunState &State, SightingLog &Log);
RulePointer watchUnusedBytes(const RunState &State, SightingLog &Log,
                             llvm::ArrayRef<std::string> Targets);

/// The default checks always watch, since a fault that is not to be reported still explains others.
std::vector<RulePointer> makeRules(const RunState &State, SightingLog &Log,
                                   const AnalysisOptions &Options);

/// The option `Strict` of smem-extern-alias, which needs no run.
std::optional<Finding> checkStrictAlias(const std::shared_ptr<const Kernel> &Subject);

} // namespace smem
