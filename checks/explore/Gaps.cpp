#include "checks/explore/Gaps.h"
#include "checks/explore/Search.h"
#include "checks/kernel/KernelCode.h"
#include "checks/model/DebugPlaces.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace smem {

static std::string spell(const Location &Where) {
  return llvm::formatv("{0}:{1}", llvm::sys::path::filename(Where.File), Where.Line);
}

void Gaps::add(std::string Reason) {
  if (FirstReason.empty())
    FirstReason = std::move(Reason);
}

void Gaps::addLaunch(const Trials &Runs, bool HasFault) {
  const KernelCode &Code = Runs.Machine.code();
  const auto At = [&](SiteId Place) {
    return spell(userLocation(callStackOf(*Code.Sites[Place].Inst, *Code.Subject)));
  };
  std::set<Ending> Endings;
  for (const Trial &Made : Runs.Made) {
    Endings.insert(Made.Result.End);
    if (Made.Result.Unmodelled != NoSite)
      add("the instruction or call at " + At(Made.Result.Unmodelled) +
          " is not modelled, and may wait or use shared memory");
  }
  const auto Sound = llvm::find_if(Runs.Made, [](const Trial &Made) {
    return Made.Result.End == Ending::Finished && Made.Result.OpaqueAddress == NoSite;
  });
  for (const Trial &Made : Runs.Made)
    if (Sound == Runs.Made.end() && Made.Result.OpaqueAddress != NoSite && !HasFault)
      add("the shared address at " + At(Made.Result.OpaqueAddress) +
          " rests on a value that is not modelled");

  if (Endings.contains(Ending::Finished)) {
    if (Runs.IgnoreAssumptions)
      add("no values were found that pass its assertions; state them where it is launched");
  } else if (Endings.contains(Ending::OutOfSteps)) {
    add("it did not end within the limit on steps");
  } else if (Endings.contains(Ending::Stalled)) {
    add("its threads end up waiting for each other, so the code after that was not run");
  } else {
    add("it is launched with a block or a cluster that no GPU accepts, or that is too large to "
        "simulate");
  }
}

void Gaps::addInstance(const KernelCode &Code, const Coverage &Reached) {
  const auto KeyOf = [&](SiteId Place) {
    const CallStack Stack = callStackOf(*Code.Sites[Place].Inst, *Code.Subject);
    return Key(userLocation(Stack), Stack.back().Where);
  };
  const llvm::DILocation *Previous = nullptr;
  for (size_t Place = 0; Place < Code.Sites.size(); ++Place) {
    if (!isSharedAccess(Code.Sites[Place]))
      continue;
    HasAccesses = true;
    const llvm::DILocation *Where = Code.Sites[Place].Inst->getDebugLoc();
    if (Reached.isReached(Place) && (std::exchange(Previous, Where) != Where || !Where))
      ReachedAccesses.insert(KeyOf(Place));
  }
  for (const SiteId Place : Reached.missed(OpenChoices))
    MissedAccesses.insert(KeyOf(Place));
}

void Gaps::setStatus(KernelResult &Result) const {
  Result.Reason = FirstReason;
  for (const Key &Missed : MissedAccesses)
    if (Result.Reason.empty() && !ReachedAccesses.contains(Missed))
      Result.Reason =
          "no values or input that were tried reach the shared access at " + spell(Missed.first);
  Result.ReachesSharedMemory = HasAccesses || !Result.Reason.empty();
  if (!Result.Reason.empty())
    Result.Status = ReachedAccesses.empty() ? KernelStatus::Skipped : KernelStatus::Partial;
}

} // namespace smem
