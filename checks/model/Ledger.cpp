#include "checks/model/Ledger.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace smem {

static constexpr size_t MaxGuessesShown = 6;

std::string Scenario::describeGuesses() const {
  std::vector<std::string> Parts;
  for (const auto &[Name, Number] : llvm::ArrayRef(Guesses).take_front(MaxGuessesShown))
    Parts.push_back(Name + " = " + std::to_string(Number));
  return llvm::join(Parts, ", ") + (Guesses.size() > MaxGuessesShown ? ", ..." : "");
}

void Trial::add(Run Made) {
  Consulted |= Made.Consulted;
  if (Made.End != Ending::Rejected) {
    End = isValid() ? std::max(End, Made.End) : Made.End;
    Stats.resize(Made.Stats.size());
    for (auto [Sum, More] : llvm::zip_equal(Stats, Made.Stats))
      Sum = {Sum.Executions + More.Executions, Sum.Overruns + More.Overruns,
             std::max(Sum.Threads, More.Threads),
             Sum.Executions != 0 ? Sum.FirstThread : More.FirstThread,
             std::max(Sum.Intervals, More.Intervals)};
  }
  Runs.push_back(std::move(Made));
}

std::vector<const Run *> Trial::runsAndFullReplays() const {
  std::vector<const Run *> All;
  llvm::append_range(All, llvm::make_pointer_range(Runs));
  for (const auto &[Settings, Replay] : Replays)
    if (Replay && isFullRun(*this, Settings))
      All.push_back(&*Replay);
  return All;
}

bool isFullRun(const Trial &Made, const RunSettings &Replay) {
  return llvm::any_of(Made.Runs, [&](const Run &Original) {
    RunSettings InFull = Original.Settings;
    InFull.Skips = Replay.Skips;
    return InFull == Replay;
  });
}

/// Values that meet the guards and the assertions show that a proof is not vacuous.
static PropertySet provedOf(const InstanceRecord &Instance) {
  PropertySet Proved =
      Instance.Subject->GuessedTemplateArguments ? PropertySet() : PropertySet::allProvable();
  for (const LaunchRecord &Launched : Instance.Launches)
    if (!Launched.IsNeverReached && Launched.WasRun)
      Proved &=
          llvm::any_of(Launched.Trials,
                       [](const Trial &Made) {
                         return Made.isValid() && !Made.Runs.front().Settings.IgnoresAssertions;
                       })
              ? Launched.Proved
              : PropertySet();
  return Proved;
}

PropertySet provedSoFar(const Ledger &Book) {
  if (Book.Instances.empty() ||
      std::ranges::count(Book.Gaps, GapKind::CutShort, &Gap::Kind) != std::ssize(Book.Gaps))
    return {};
  PropertySet Proved = Book.ProvedOfUnrun;
  for (const InstanceRecord &Instance : Book.Instances)
    Proved &= provedOf(Instance);
  return Proved;
}

} // namespace smem
