// An observation in its place in the ledger, and what a policy can say of it.
#pragma once

#include "checks/model/Ledger.h"
#include <set>
#include <variant>

namespace smem {

/// What makes two observations the same fault, in whichever run, launch or instantiation.
struct FaultKey {
  Check Id = Check::NotAnalyzed;
  Location Where;
  Location Other; ///< A race's first access, or the launch that gives too few or too many bytes.
  MissingOrder Missing = MissingOrder::None;

  auto operator<=>(const FaultKey &) const = default;
};

struct Case {
  const InstanceRecord *Instance = nullptr;
  size_t LaunchIndex = 0;
  size_t TrialIndex = 0;
  const Run *From = nullptr;
  const Observation *Seen = nullptr;
  /// Another launch or instantiation has already made the same fault a finding.
  bool IsEstablished = false;
  /// Under another launch or instantiation, the value that it reads was seen to go unused.
  bool WasDiscarded = false;
  /// An instantiation with other guessed template arguments does not have the fault.
  bool SparesAnInstance = false;

  const Kernel &subject() const { return *Instance->Subject; }
  const LaunchRecord &launch() const { return Instance->Launches[LaunchIndex]; }
  const Trial &trial() const { return launch().Trials[TrialIndex]; }
  const Scenario &scenario() const { return launch().Scenarios[trial().ScenarioIndex]; }
  const ConcreteLaunch &valuesOf(const Trial &Other) const {
    return launch().Scenarios[Other.ScenarioIndex].Values;
  }
  const ConcreteLaunch &values() const { return valuesOf(trial()); }

  FaultKey key() const;
  FaultSites sites() const { return {Seen->Id, Seen->Site, Seen->OtherSite}; }
  /// Null if it was not asked, or could not be told, whether its values are meant.
  const Meaning *meaning() const;
  bool isMeant() const { return meaning() && meaning()->IsMeant; }
  /// Its input and its GPU are meant too.
  bool isWhollyMeant() const { return isMeant() && meaning()->IsOnlyWitness; }
  bool restsOnGuess() const;
  bool restsOnInput() const;
  /// A size of zero leaves the launch no bytes. Few kernels are meant for that.
  bool isEmptyProblem() const;
  /// Whether the site is in a loop, and no thread of any run of the launch came to it twice.
  bool ranOnceInLoop(SiteId Site) const;
};

/// Asks for a scenario and a fill to be tried.
struct TrialRequest {
  size_t LaunchIndex = 0;
  TrialKey Key;
};

/// Asks for a run of a trial to be repeated with other settings.
struct ReplayRequest {
  size_t TrialIndex = 0;
  RunSettings Settings;
};

enum class Urgency : uint8_t {
  Spare, ///< Such runs have failed to confirm the same fault under another launch.
  Usual,
  Mandatory, ///< It is to be made even beyond the limit on work.
};

/// A run that a policy needs before it can answer.
struct Request {
  std::variant<TrialRequest, ReplayRequest> What;
  Urgency Need = Urgency::Usual;
};

/// Whether a policy applies, or else the run that would tell.
using Answer = std::variant<bool, Request>;

constexpr bool standsAtLaunch(Check Id) {
  return Id == Check::LaunchSize || Id == Check::UnusedBytes;
}

} // namespace smem
