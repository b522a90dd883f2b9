// Runs one instantiation under each of its launches, until no policy waits for a run.
#pragma once

#include "checks/explore/History.h"
#include "checks/explore/aimed/AimedSearch.h"
#include "checks/explore/mutation/MutationSearch.h"
#include "checks/explore/values/Scenario.h"
#include "checks/verdict/Judgements.h"

namespace smem {

/// In steps of the simulator.
struct WorkLimits {
  uint64_t Kernel = 0;          ///< For all its instantiations; it also caps one run.
  uint64_t Left = 0;            ///< Once these are spent, no further launch is run.
  uint64_t Search = 0;          ///< To reach the instantiation's goals, shared by its launches.
  uint64_t SpentOnVerdicts = 0; ///< By earlier instantiations.
  bool ConfirmsEdit = false;
};

/// Each launch in the source passes a byte count of its own. So steps are held back for a brief run
/// of those that the limit on work would leave out altogether.
struct Reserve {
  uint64_t Steps = 0;
  std::set<Location> SitesRun;

  bool covers(const Launch &Source) const;
  void spend(uint64_t Spent) { Steps -= std::min(Steps, Spent); }
};

/// First, last, middle and so on, so that the first few differ as much as they can.
std::vector<size_t> spreadOrder(size_t Count);

std::optional<Dim3> firstConstantBlock(const Kernel &Subject, llvm::ArrayRef<Launch> Launches);

class InstanceExplorer {
public:
  /// Adds the instantiation to `Book`. `InTurn` has judged those before it.
  InstanceExplorer(const std::shared_ptr<const KernelCode> &Code, const AnalysisOptions &Options,
                   WorkLimits Limits, Ledger &Book, Judge &InTurn, SolverAllowance &Allowance,
                   Reserve &HeldBack, Pursuits &Pursued);

  /// Gives the number of launches that the limit on work allowed. What is in `Past` is run again
  /// whatever it costs.
  size_t explore(llvm::ArrayRef<Launch> Launches, llvm::ArrayRef<PastLaunch> Past);
  /// Without `VerdictSteps`, so that confirming one fault does not end the search for others.
  uint64_t stepsSpent() const {
    return PlanningSteps + Simulation.stepsSpent() - VerdictSteps - RepeatSteps - AimedSteps -
           ReserveSteps;
  }

  std::vector<Layout> Layouts;
  uint64_t VerdictSteps = 0; ///< Of the runs that policies asked for.
  bool RepeatsPast = true;   ///< Each past trial that had run to its end has done so again.

private:
  /// Null if no values were found for it.
  Trials *plan(size_t LaunchIndex);
  bool runLaunch(size_t LaunchIndex, uint64_t SearchSteps, llvm::ArrayRef<PastLaunch> Past);
  void answer(size_t LaunchIndex, const Request &Asked, bool IsGranted);
  void answerRequests(size_t LaunchIndex);
  /// Its runs are no part of the launch's share, which the search may have used up.
  void beyondShare(llvm::function_ref<void()> Work);
  void searchAndProve(Trials &Runs, std::optional<AimedSearch> &Aimed, uint64_t Steps);
  void findMeanings(size_t LaunchIndex, AimedSearch &Aimed);
  void noteShortfalls(const LaunchRecord &Launched);
  void addGap(const Location &Where, std::string Reason);

  const KernelCode &Code;
  const AnalysisOptions &Options;
  WorkLimits Limits;
  Ledger &Book;
  Judge &InTurn;
  SolverAllowance &Allowance;
  Reserve &HeldBack;
  Pursuits &Pursued;
  InstanceRecord &Record;
  BlockExpectations Expected;
  Runner Simulation;
  Goals Aims;
  bool IsFollowed; ///< By the prover.
  std::map<size_t, Trials> TrialsByLaunch;
  uint64_t PlanningSteps = 0;
  uint64_t RepeatSteps = 0;
  uint64_t AimedSteps = 0;
  uint64_t ReserveSteps = 0;
};

} // namespace smem
