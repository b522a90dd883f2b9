#include "checks/explore/Runner.h"
#include "checks/kernel/KernelCode.h"
#include "checks/rules/Rules.h"
#include "checks/simulator/Simulator.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

void RunRecord::merge(RunRecord Other) {
  End = std::max(End, Other.End);
  for (Sighting &Seen : Other.Sightings)
    Sightings.push_back(std::move(Seen));
  for (auto [Own, Theirs] : llvm::zip(Stats, Other.Stats))
    Own = {Own.Executions + Theirs.Executions, Own.Overruns + Theirs.Overruns,
           std::max(Own.Threads, Theirs.Threads), std::max(Own.Intervals, Theirs.Intervals)};
  llvm::append_range(Branches, Other.Branches);
  Consulted |= Other.Consulted;
  SyncGuards |= Other.SyncGuards;
  Unmodelled = std::min(Unmodelled, Other.Unmodelled);
  OpaqueAddress = std::min(OpaqueAddress, Other.OpaqueAddress);
  Abridged |= Other.Abridged;
  Overflowed |= Other.Overflowed;
}

Runner::Runner(std::shared_ptr<const KernelCode> Code, const AnalysisOptions &Options)
    : Code(std::move(Code)), Options(Options),
      Usual(Options.Enabled.contains(Check::RedundantBarrier) ? Detail::Everything
                                                              : Detail::Addresses) {}

const Program &Runner::program(Detail Level) {
  std::optional<Program> &Compiled = Programs[static_cast<size_t>(Level)];
  return Compiled ? *Compiled : Compiled.emplace(Code, Level);
}

/// `SMEM_TIDY_TRACE=1` shows each run, for whoever asks why a verdict came out as it did.
static void trace(const RunState &State, Detail Level, llvm::ArrayRef<Sighting> Sightings) {
  static const bool Wanted = std::getenv("SMEM_TIDY_TRACE") != nullptr;
  if (!Wanted)
    return;
  const RunSpec &Spec = State.Spec;
  std::vector<std::string> Fields;
  for (const auto [Field, Given] : llvm::zip(State.Subject.Fields, Spec.Values.Fields))
    if (Field.Kind != ScalarKind::Pointer && Field.Kind != ScalarKind::Floating)
      Fields.push_back(
          llvm::formatv("{0}={1}{2}", Field.Name, Given.Bits, Given.Guessed ? "?" : ""));
  llvm::errs() << llvm::formatv("{0}: block {1:$[x]} at {2:$[,]}, {3} bytes, {4:$[ ]}; fill {5}, "
                                "detail {6}: ending {7} after {8} steps\n",
                                State.Subject.Instance, llvm::iterator_range(Spec.Values.Block),
                                llvm::iterator_range(Spec.BlockIndex),
                                Spec.Values.DynamicBytes.value_or(0), llvm::iterator_range(Fields),
                                llvm::to_underlying(Spec.Input), llvm::to_underlying(Level),
                                llvm::to_underlying(State.End), State.Steps);
  for (const Sighting &Seen : Sightings)
    llvm::errs() << llvm::formatv("  line {0}: {1} [{2}] address {3:x} control {4:x} proof {5}\n",
                                  Seen.Where.Line, Seen.Message.spell(false), infoOf(Seen.Id).Name,
                                  Seen.AddressBasis, Seen.ControlBasis,
                                  llvm::to_underlying(Seen.Needs));
}

std::optional<RunRecord> Runner::run(const RunSpec &Spec, Detail AtLeast) {
  const Detail Level = std::max(AtLeast, Usual);
  const Program &Compiled = program(Level);
  if (!canRun(Compiled, Spec.Values))
    return std::nullopt;
  RunState State(*Code->Subject, Code->Sites, Spec);
  SightingLog Log(State);
  const std::vector<RulePointer> Rules = makeRules(State, Log, Options);
  std::vector<Observer *> Observers;
  for (const RulePointer &Watcher : Rules)
    Observers.push_back(Watcher.get());
  simulate(Compiled, State, Observers);
  Steps += State.Steps;
  trace(State, Level, Log.Sightings);

  // A guess that misaligns a partition may be one that global accesses rule out.
  const bool NeedsMore =
      Log.NeedsStoredValues || llvm::any_of(Log.Sightings, [](const Sighting &Seen) {
        return Seen.Needs == Proof::SomeValues;
      });
  if (NeedsMore && Level == Detail::Addresses) {
    Usual = Detail::StoredValues;
    return run(Spec);
  }
  RunRecord Record{State.End,
                   std::move(Log.Sightings),
                   std::move(State.Stats),
                   {},
                   State.Consulted,
                   State.SyncGuards,
                   State.Unmodelled,
                   State.OpaqueAddress,
                   State.Abridged,
                   Log.Overflowed};
  for (const auto [Branch, Basis] : llvm::zip(Compiled.Branches, State.BranchTaints))
    if (Basis != 0)
      Record.Branches.emplace_back(Branch.Block, Basis);
  return Record;
}

} // namespace smem
