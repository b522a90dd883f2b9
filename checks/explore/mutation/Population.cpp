#include "checks/explore/mutation/Population.h"
#include "checks/kernel/KernelCode.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace smem {

static constexpr unsigned TournamentSize = 4;

Population::Population(const KernelCode &Code, const std::optional<GoalKey> &Aim) {
  if (!Aim)
    return;
  SetVector<const BasicBlock *, std::vector<const BasicBlock *>> Found;
  SmallVector<BasicBlock *> Exits;
  if (Aim->Kind == GapKind::NoSecondRound)
    Code.Loops.getLoopFor(Aim->At)->getExitingBlocks(Exits);
  Found.insert_range(Exits);
  if (Aim->Kind == GapKind::UntakenBranch)
    Found.insert(Aim->At);
  Found.insert_range(Code.controllersOf(*Aim->At));
  for (size_t Next = 0; Next != Found.size(); ++Next)
    Found.insert_range(Code.controllersOf(*Found[Next]));
  Guards = Found.takeVector();
}

static size_t positionOf(const Instruction &Inst) {
  const auto All = instructions(*Inst.getFunction());
  return std::distance(All.begin(),
                       find_if(All, [&](const Instruction &Each) { return &Each == &Inst; }));
}

bool Population::add(const Probe &Made) {
  const auto &[Record, Taken] = Made.Result;
  Member Own{&Made};
  for (const BasicBlock *Guard : reverse(Guards))
    if (Taken.Branches.contains(Guard)) {
      ++Own.Progress.first;
      Own.Obstacle = Guard->getTerminator();
    }
  if (Record.End == Ending::Rejected) {
    Own.Obstacle = Taken.FailedAssertion;
    Own.Progress.second = Own.Obstacle ? positionOf(*Own.Obstacle) : 0;
  }
  Own.Breadth = count_if(Record.Stats, std::mem_fn(&SiteStats::Executions));
  for (const Paths::Branch &Each : make_second_range(Taken.Branches))
    Own.Breadth += llvm::popcount(Each.Ways);

  std::vector<Member> &Peers = Made.hasEnded() ? Ended : Stopped;
  const bool IsNearer = Peers.empty() || Own.Progress > Peers.front().Progress;
  if (IsNearer)
    Peers.clear();
  if (IsNearer || Own.Progress == Peers.front().Progress)
    Peers.push_back(Own);
  return IsNearer;
}

const Population::Member &Population::pick(Mutator &Chance) const {
  const auto GuardsMet = [](const std::vector<Member> &Peers) {
    return Peers.empty() ? 0 : 1 + Peers.front().Progress.first;
  };
  // A run that was stopped is followed up only if it got further, and then not always: it may never
  // be brought to an end.
  const bool TakesStopped =
      Ended.empty() || (GuardsMet(Stopped) >= GuardsMet(Ended) &&
                        Chance.below(4) < (GuardsMet(Stopped) > GuardsMet(Ended) ? 3 : 1));
  const std::vector<Member> &Peers = TakesStopped ? Stopped : Ended;
  const bool ByCost = Chance.below(2) == 0;
  const Member *Best = nullptr;
  for (unsigned Draw = 0; Draw < TournamentSize; ++Draw) {
    const Member &Rival = Peers[Chance.below(Peers.size())];
    if (!Best || (ByCost ? Rival.Made->Result.Record.Steps < Best->Made->Result.Record.Steps
                         : Rival.Breadth > Best->Breadth))
      Best = &Rival;
  }
  return *Best;
}

} // namespace smem
