#include "checks/simulator/machine/AsyncWork.h"
#include "checks/simulator/machine/InputData.h"
#include "checks/simulator/machine/MatrixOps.h"

namespace smem {

static constexpr uint32_t BulkAlignment = 16;
static constexpr uint32_t TensorAlignment = 128;
/// The least that a tensor copy can move. The rest is in a tensor map, which the host builds.
static constexpr uint32_t TensorHeadBytes = 16;
/// By then a pipeline has been round all its stages, and a race shows at an operand's ends too.
static constexpr size_t ProductsReadInFull = 64;
static constexpr unsigned WarpGroupThreads = 4 * WarpSize;

TransferId AsyncWork::begin(MissingOrder Wait, uint32_t Group) {
  Run.State.Transfers.push_back({Wait, Group});
  return Run.State.Transfers.size() - 1;
}

TransferId AsyncWork::enqueue(Thread &Self, Mode Queue, MissingOrder Wait) {
  WorkQueue &Work = Self.queue(Queue);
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

void AsyncWork::copyIntoShared(Thread &Self, const EffectInfo &Call) {
  const bool IsTensor = Call.Spec.Kind == Effect::TensorLoad;
  const bool IsMulticast = Call.Spec.has(flag::Multicast);
  const uint64_t Receivers = IsMulticast ? Self.operand(Call, IsTensor ? 2 : 4).Bits : 1;
  const Value Size = IsTensor ? Value{TensorHeadBytes} : Self.operand(Call, 2);
  for (unsigned Rank = 0; Rank < Run.State.Blocks; ++Rank) {
    if ((Receivers >> Rank & 1) == 0)
      continue;
    const auto Received = [&](Value Address) {
      return IsMulticast ? inBlock(Address, Rank) : Address;
    };
    Value Target = Received(Self.operand(Call, 0));
    Target.Taint |= Size.Taint;
    const Value Barrier = Received(Self.operand(Call, IsTensor ? 1 : 3));
    const Access Shape{.Site = Call.Site,
                       .Kind = writeOrReduce(Call),
                       .Strong = Call.Spec.has(flag::Reduces) ? Strength::Atomic : Strength::Plain,
                       .Size = static_cast<uint32_t>(Size.Bits),
                       .Alignment = IsTensor ? TensorAlignment : BulkAlignment,
                       .Transfer = begin(MissingOrder::MbarrierWait),
                       .ByAsyncProxy = true};
    if (IsTensor) {
      Run.State.approximate(GapKind::UnknownCopySize, Call.Site);
      Storage.touch(Self, Target, Shape, true, {standInBits(mix(0, Shape.Transfer)), basis::Data});
      Barriers.trackTensor(Self, Call, Barrier, Shape.Transfer, Target);
    } else {
      Storage.copy(Self, Target, Self.operand(Call, 1), Shape, true,
                   Call.Spec.has(flag::FromShared));
      Barriers.track(Self, Call, Barrier, Shape.Transfer, Size.Bits);
    }
  }
}

void AsyncWork::copyOutOfShared(Thread &Self, const EffectInfo &Call) {
  Access Shape{.Site = Call.Site,
               .Size = TensorHeadBytes,
               .Alignment = TensorAlignment,
               .Transfer = enqueue(Self, Mode::BulkCopies, MissingOrder::BulkWait),
               .ByAsyncProxy = true};
  if (Call.Spec.Kind == Effect::TensorStore) {
    Run.State.approximate(GapKind::UnknownCopySize, Call.Site);
    Storage.touch(Self, Self.operand(Call, 0), Shape, true);
    return;
  }
  Value Source = Self.operand(Call, 1);
  Source.Taint |= Self.operand(Call, 2).Taint;
  Shape.Size = Self.operand(Call, 2).Bits;
  Shape.Alignment = BulkAlignment;
  Storage.copy(Self, Self.operand(Call, 0), Source, Shape, false, true);
}

AsyncWork::WarpGroup &AsyncWork::groupOf(const Thread &Self) {
  const auto [Entry, IsNew] =
      WarpGroups.try_emplace(Self.Id - Run.State.indexInBlock(Self.Id) % WarpGroupThreads);
  if (IsNew)
    Entry->second.Engine = Run.State.Order.newAgent();
  return Entry->second;
}

void AsyncWork::multiply(Thread &Self, const EffectInfo &Call) {
  WarpGroup &Group = groupOf(Self);
  std::vector<TransferId> &Own = Self.queue(Mode::Matrices).Issued;
  if (Own.size() == Group.Products.size()) {
    const TransferId Product = Group.Products.emplace_back(
        begin(MissingOrder::MatrixWait, Self.queue(Mode::Matrices).GroupEnds.size()));
    Run.State.Transfers[Product].Tracked = Run.State.Order.close(Group.Engine);
    const bool EndsOnly = Group.Products.size() > ProductsReadInFull;
    if (EndsOnly)
      Run.State.approximate(GapKind::SampledOperands, Call.Site);
    readGroupOperands(Storage, Self, Call, Product, EndsOnly);
  }
  Own.push_back(Group.Products[Own.size()]);
  Context::setMadeUpResults(Self, Call, Self.Id);
}

static void commit(Thread &Self, Mode Queue) {
  WorkQueue &Work = Self.queue(Queue);
  Work.GroupEnds.push_back(Work.Issued.size());
}

void AsyncWork::wait(Thread &Self, const EffectInfo &Call) {
  RunState &State = Run.State;
  const Mode Queue = Call.Spec.Variant;
  const bool WaitsForAll = Call.Spec.has(flag::Converged);
  if (WaitsForAll)
    commit(Self, Queue);
  WorkQueue &Work = Self.queue(Queue);
  const uint64_t Left = WaitsForAll ? 0 : Self.operand(Call, 0).Bits;
  if (Work.GroupsDone + Left >= Work.GroupEnds.size())
    return;
  const uint32_t Begin = Work.GroupsDone == 0 ? 0 : Work.GroupEnds[Work.GroupsDone - 1];
  Work.GroupsDone = Work.GroupEnds.size() - Left;
  const uint32_t End = Work.GroupEnds[Work.GroupsDone - 1];
  if (Queue == Mode::Copies)
    State.Threads[Self.Id].CopyGroupsDone = Work.GroupsDone;
  if (Queue != Mode::Matrices) {
    for (uint32_t Index = Begin; Index < End; ++Index)
      State.Transfers[Work.Issued[Index]].Waited = State.Order.now(Self.Id);
  } else if (Begin != End) {
    Clock &Completion = groupOf(Self).Completions[Work.Issued[End - 1]];
    if (!Completion) {
      Release Done;
      Done.add(State.Transfers[Work.Issued[End - 1]].Tracked);
      Completion = Done.sealed();
    }
    State.Order.acquire(Self.Id, Completion);
  }
}

void AsyncWork::execute(Thread &Self, const EffectInfo &Call) {
  switch (Call.Spec.Kind) {
  case Effect::CopyAsync: {
    const auto Size = static_cast<uint32_t>(Self.operand(Call, 2).Bits);
    Storage.copy(Self, Self.operand(Call, 0), Self.operand(Call, 1),
                 {.Site = Call.Site,
                  .Size = Size,
                  .Alignment = std::max(Size, 1U),
                  .Transfer = enqueue(Self, Mode::Copies, MissingOrder::CopyWait)},
                 true, false, Self.operand(Call, 3));
    return;
  }
  case Effect::GroupMma:
    multiply(Self, Call);
    return;
  case Effect::Commit:
    commit(Self, Call.Spec.Variant);
    ++Run.State.Threads[Self.Id]
          .Commits[llvm::to_underlying(Call.Spec.Variant) - llvm::to_underlying(Mode::Copies)];
    break;
  case Effect::WaitGroups:
    wait(Self, Call);
    break;
  case Effect::ProxyFence:
    Run.State.Threads[Self.Id].LastProxyFence = Run.State.Order.close(Self.Id).When;
    break;
  default:
    if (Call.Spec.has(flag::ToShared))
      copyIntoShared(Self, Call);
    else
      copyOutOfShared(Self, Call);
    return;
  }
  Run.tally(Self, Call.Site);
}

} // namespace smem
