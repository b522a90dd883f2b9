#include "checks/simulator/machine/AsyncWork.h"
#include "checks/simulator/machine/MatrixOps.h"

namespace smem {

static constexpr uint32_t BulkAlignment = 16;
static constexpr uint32_t TensorAlignment = 128;
/// The least that a tensor copy can move. The rest is in a tensor map, which the host builds.
static constexpr uint32_t TensorHeadBytes = 16;
/// By then a pipeline has been round all its stages, and a race shows at an operand's ends too.
static constexpr size_t ProductsReadInFull = 64;
static constexpr unsigned WarpGroupThreads = 4 * WarpSize;

TransferId AsyncWork::begin(MissingStep Wait, uint32_t Group) {
  Run.State.Transfers.push_back({Wait, Group});
  return Run.State.Transfers.size() - 1;
}

TransferId AsyncWork::enqueue(Thread &Runner, Mode Queue, MissingStep Wait) {
  WorkQueue &Work = Runner.queue(Queue);
  return Work.Issued.emplace_back(begin(Wait, Work.GroupEnds.size()));
}

/// The same place in another block of the cluster.
static Value inBlock(Value Address, unsigned Rank) {
  Address.Bits = address::ofShared(Rank, Address.Bits & address::OffsetMask);
  return Address;
}

static AccessKind writeOrReduce(const EffectInfo &Call) {
  return Call.Spec.has(flag::Reduces) ? AccessKind::Atomic : AccessKind::Write;
}

void AsyncWork::copyIntoShared(Thread &Runner, const EffectInfo &Call) {
  const bool IsTensor = Call.Spec.Kind == Effect::TensorLoad;
  const bool IsMulticast = Call.Spec.has(flag::Multicast);
  const uint64_t Receivers = IsMulticast ? Runner.operand(Call, IsTensor ? 2 : 4).Bits : 1;
  const Value Size = IsTensor ? Value{TensorHeadBytes} : Runner.operand(Call, 2);
  for (unsigned Rank = 0; Rank < Run.State.Blocks; ++Rank) {
    if ((Receivers >> Rank & 1) == 0)
      continue;
    const auto Received = [&](Value Address) {
      return IsMulticast ? inBlock(Address, Rank) : Address;
    };
    Value Target = Received(Runner.operand(Call, 0));
    Target.Taint |= Size.Taint;
    const Value Barrier = Received(Runner.operand(Call, IsTensor ? 1 : 3));
    const Access Shape{.Site = Call.Site,
                       .Kind = writeOrReduce(Call),
                       .Strong = Call.Spec.has(flag::Reduces) ? Strength::Atomic : Strength::Plain,
                       .Size = static_cast<uint32_t>(Size.Bits),
                       .Alignment = IsTensor ? TensorAlignment : BulkAlignment,
                       .Transfer = begin(MissingStep::MbarrierWait),
                       .ByAsyncProxy = true};
    if (IsTensor) {
      Storage.touch(Runner, Target, Shape, true, {0, taint::Data | taint::Hashed});
      Barriers.trackTensor(Runner, Call, Barrier, Shape.Transfer, Target);
    } else {
      Storage.copy(Runner, Target, Runner.operand(Call, 1), Shape, true,
                   Call.Spec.has(flag::FromShared));
      Barriers.track(Runner, Call, Barrier, Shape.Transfer, Size.Bits);
    }
  }
}

void AsyncWork::copyOutOfShared(Thread &Runner, const EffectInfo &Call) {
  Access Shape{.Site = Call.Site,
               .Size = TensorHeadBytes,
               .Alignment = TensorAlignment,
               .Transfer = enqueue(Runner, Mode::BulkCopies, MissingStep::BulkWait),
               .ByAsyncProxy = true};
  if (Call.Spec.Kind == Effect::TensorStore) {
    Run.State.SizesInferred = true;
    Storage.touch(Runner, Runner.operand(Call, 0), Shape, true);
    return;
  }
  Value Source = Runner.operand(Call, 1);
  Source.Taint |= Runner.operand(Call, 2).Taint;
  Shape.Size = Runner.operand(Call, 2).Bits;
  Shape.Alignment = BulkAlignment;
  Storage.copy(Runner, Runner.operand(Call, 0), Source, Shape, false, true);
}

AsyncWork::WarpGroup &AsyncWork::groupOf(const Thread &Runner) {
  const auto [Entry, IsNew] =
      WarpGroups.try_emplace(Runner.Id - Run.State.indexInBlock(Runner.Id) % WarpGroupThreads);
  if (IsNew)
    Entry->second.Engine = Run.State.Order.newAgent();
  return Entry->second;
}

void AsyncWork::multiply(Thread &Runner, const EffectInfo &Call) {
  WarpGroup &Group = groupOf(Runner);
  std::vector<TransferId> &Own = Runner.queue(Mode::Matrices).Issued;
  if (Own.size() == Group.Products.size()) {
    const TransferId Product = Group.Products.emplace_back(begin(MissingStep::MatrixWait));
    Run.State.Transfers[Product].Tracked = Run.State.Order.close(Group.Engine);
    readGroupOperands(Storage, Runner, Call, Product, Group.Products.size() > ProductsReadInFull);
  }
  Own.push_back(Group.Products[Own.size()]);
  Context::setResultsFromInput(Runner, Call, Runner.Id);
}

static void commit(Thread &Runner, Mode Queue) {
  WorkQueue &Work = Runner.queue(Queue);
  Work.GroupEnds.push_back(Work.Issued.size());
}

void AsyncWork::wait(Thread &Runner, const EffectInfo &Call) {
  RunState &State = Run.State;
  const Mode Queue = Call.Spec.Variant;
  const bool WaitsForAll = Call.Spec.has(flag::Converged);
  if (WaitsForAll)
    commit(Runner, Queue);
  WorkQueue &Work = Runner.queue(Queue);
  const uint64_t Left = WaitsForAll ? 0 : Runner.operand(Call, 0).Bits;
  if (Work.GroupsDone + Left >= Work.GroupEnds.size())
    return;
  const uint32_t Begin = Work.GroupsDone == 0 ? 0 : Work.GroupEnds[Work.GroupsDone - 1];
  Work.GroupsDone = Work.GroupEnds.size() - Left;
  const uint32_t End = Work.GroupEnds[Work.GroupsDone - 1];
  if (Queue == Mode::Copies)
    State.Threads[Runner.Id].CopyGroupsDone = Work.GroupsDone;
  if (Queue != Mode::Matrices) {
    for (uint32_t Index = Begin; Index < End; ++Index)
      State.Transfers[Work.Issued[Index]].Waited = State.Order.now(Runner.Id);
  } else if (Begin != End) {
    Clock &Completion = groupOf(Runner).Completions[Work.Issued[End - 1]];
    if (!Completion) {
      Release Done;
      Done.add(State.Transfers[Work.Issued[End - 1]].Tracked);
      Completion = Done.sealed();
    }
    State.Order.acquire(Runner.Id, Completion);
  }
}

void AsyncWork::execute(Thread &Runner, const EffectInfo &Call) {
  switch (Call.Spec.Kind) {
  case Effect::CopyAsync: {
    const auto Size = static_cast<uint32_t>(Runner.operand(Call, 2).Bits);
    Storage.copy(Runner, Runner.operand(Call, 0), Runner.operand(Call, 1),
                 {.Site = Call.Site,
                  .Size = Size,
                  .Alignment = std::max(Size, 1U),
                  .Transfer = enqueue(Runner, Mode::Copies, MissingStep::CopyWait)},
                 true);
    return;
  }
  case Effect::GroupMma:
    multiply(Runner, Call);
    return;
  case Effect::Commit:
    commit(Runner, Call.Spec.Variant);
    break;
  case Effect::WaitGroups:
    wait(Runner, Call);
    break;
  case Effect::ProxyFence:
    Run.State.Threads[Runner.Id].LastProxyFence = Run.State.Order.close(Runner.Id).When;
    break;
  default:
    if (Call.Spec.has(flag::ToShared))
      copyIntoShared(Runner, Call);
    else
      copyOutOfShared(Runner, Call);
    return;
  }
  Run.tally(Runner, Call.Site);
}

} // namespace smem
