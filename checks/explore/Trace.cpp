#include "checks/explore/Trace.h"
#include "checks/model/DebugPlaces.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"
#include <cstdlib>

namespace smem {

void traceRun(const Kernel &Subject, const ConcreteLaunch &Values, const Run &Made,
              llvm::StringRef Prefix) {
  if (!isTracing())
    return;
  constexpr const char *Endings[] = {"finished", "rejected", "out of steps", "stalled"};
  std::vector<std::string> Fields;
  for (const auto [Field, Given] : llvm::zip(Subject.Fields, Values.Fields))
    if (Field.Kind != ScalarKind::Pointer && Field.Kind != ScalarKind::Floating)
      Fields.push_back(
          llvm::formatv("{0}={1}{2}", Field.Name, Given.Bits, Given.Guessed ? "?" : ""));
  const RunSettings &Settings = Made.Settings;
  llvm::errs() << Prefix
               << llvm::formatv(
                      "{0}: block {1:$[x]} at {2:$[,]}, {3} bytes, {4:$[ ]}; fill {5}, detail {6}, "
                      "skipping {7}, "
                      "schedule {8}: {9} after {10} steps\n",
                      Subject.Instance, llvm::iterator_range(Values.Block),
                      llvm::iterator_range(Settings.BlockIndex), Values.DynamicBytes.value_or(0),
                      llvm::iterator_range(Fields), llvm::to_underlying(Settings.Input),
                      llvm::to_underlying(Settings.Level), llvm::to_underlying(Settings.Skips),
                      llvm::to_underlying(Settings.Order), Endings[llvm::to_underlying(Made.End)],
                      Made.Steps);
  if (Made.RejectedAt.isValid())
    llvm::errs() << "  fails the assertion at " << shortPlace(Made.RejectedAt) << '\n';
  for (const Approximation &Short : Made.Approximations)
    llvm::errs() << llvm::formatv("  line {0}: approximation {1}\n", Short.Where.Line,
                                  llvm::to_underlying(Short.Kind));
  for (const Observation &Seen : Made.Observations)
    if (Seen.Race.Because == Harmless::No)
      llvm::errs() << llvm::formatv("  line {0}: {1} [{2}] address {3:x} control {4:x}\n",
                                    Seen.Where.Line, Seen.Message.spell(false),
                                    infoOf(Seen.Id).Name, Seen.On.Address, Seen.On.Control);
}

void traceProof(const KernelCode &Code, const ProofAttempt &Attempt) {
  if (!isTracing())
    return;
  const auto LineOf = [&](SiteId Place) {
    return Place == NoSite ? 0
                           : userLocation(callStackOf(*Code.Sites[Place].Inst, *Code.Subject)).Line;
  };
  llvm::errs() << Code.Subject->Instance << ": proved " << llvm::join(namesOf(Attempt.Proved), " ")
               << '\n';
  for (const Suspicion &Fault : Attempt.Suspicions) {
    PropertySet Against;
    Against.set(Fault.Against, true);
    llvm::errs() << llvm::formatv("  suspects {0} at lines {1} and {2}\n", namesOf(Against).front(),
                                  LineOf(Fault.Site), LineOf(Fault.OtherSite));
  }
}

void traceVerdict(const Verdict &Decided) {
  if (!isTracing())
    return;
  constexpr const char *Outcomes[] = {"reported", "open", "possible", "dismissed"};
  for (const Judgement &Judged : Decided.Judgements) {
    const Policy *By = Judged.Ruled.By;
    llvm::errs() << llvm::formatv("{0}: line {1} [{2}] is {3}", Judged.Of.subject().Instance,
                                  Judged.Of.Seen->Where.Line, infoOf(Judged.Of.Seen->Id).Name,
                                  Outcomes[llvm::to_underlying(Judged.Ruled.Result)])
                 << (By ? " by " + By->Name.str() + ": " + By->Reason.str() : "") << '\n';
  }
  for (const std::string &Name : namesOf(Decided.Owed.Contradicted))
    llvm::errs() << "a run contradicts the proof of " << Name << '\n';
  const auto Count = [&](Standing State) {
    return std::ranges::count(Decided.Owed.OfSites, State, &Obligation::State);
  };
  if (!Decided.Owed.OfSites.empty())
    llvm::errs() << llvm::formatv(
        "obligations: {0} proved, {1} tested, {2} violated, {3} open, {4} dead\n",
        Count(Standing::Proved), Count(Standing::Tested), Count(Standing::Violated),
        Count(Standing::Open), Count(Standing::Dead));
}

} // namespace smem
