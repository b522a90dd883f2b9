#include "checks/simulator/machine/AsyncWork.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

static constexpr uint32_t BulkAlignment = 16;
static constexpr uint32_t FillAlignment = 8;
static constexpr uint32_t TensorAlignment = 128;
/// The least that a tensor copy can move.
static constexpr uint32_t SmallestBox = 16;
static constexpr uint32_t ResponseBytes = 16;
/// A cluster takes over the work of so many others, which goes round any ring of accumulators.
static constexpr uint32_t MaxCancelledClusters = 4;
static constexpr unsigned WarpGroupThreads = 4 * WarpSize;
static constexpr unsigned GroupRows = 64;

TransferId AsyncWork::enqueue(Thread &Self, Mode Queue, MissingOrder Wait) {
  WorkQueue &Work = Self.queue(Queue);
  return Work.Issued.emplace_back(Run.beginTransfer(Wait, Work.GroupEnds.size()));
}

/// The shape of a write that an mbarrier will track.
static Access trackedWrite(Context &Run, const EffectInfo &Call, uint32_t Size,
                           uint32_t Alignment) {
  const bool Reduces = Call.Spec.has(flag::Reduces);
  return {.Site = Call.Site,
          .Kind = Reduces ? AccessKind::Atomic : AccessKind::Write,
          .Strong = Reduces ? Strength::Atomic : Strength::Plain,
          .Size = Size,
          .Alignment = Alignment,
          .Transfer = Run.beginTransfer(MissingOrder::MbarrierWait),
          .ByAsyncProxy = Call.Spec.Kind != Effect::StoreAsync};
}

Value AsyncWork::bulkSize(Thread &Self, const EffectInfo &Call) {
  const Value Size = Self.operand(Call, 2);
  if (Size.Bits % BulkAlignment != 0)
    Run.breach(Breach::CopySize, Self, Call.Site, Size);
  return Size;
}

void AsyncWork::copyIntoShared(Thread &Self, const EffectInfo &Call) {
  const Value Size = bulkSize(Self, Call);
  Run.forEachReceiver(Self, Call, 4, [&](auto Received) {
    Value Target = Received(Self.operand(Call, 0));
    Target.Taint |= Size.Taint;
    const Access Shape = trackedWrite(Run, Call, Size.Bits, BulkAlignment);
    Storage.copy(Self, Target, Self.operand(Call, 1), Shape, true, Call.Spec.has(flag::FromShared));
    Barriers.track(Self, Call, Received(Self.operand(Call, 3)), Shape.Transfer, Size);
  });
}

void AsyncWork::copyOutOfShared(Thread &Self, const EffectInfo &Call) {
  const Value Size = bulkSize(Self, Call);
  Value Source = Self.operand(Call, 1);
  Source.Taint |= Size.Taint;
  Storage.copy(Self, Self.operand(Call, 0), Source,
               {.Site = Call.Site,
                .Size = static_cast<uint32_t>(Size.Bits),
                .Alignment = BulkAlignment,
                .Transfer = enqueue(Self, Mode::BulkCopies, MissingOrder::BulkWait),
                .ByAsyncProxy = true},
               false, true);
}

std::pair<TensorMapId, std::optional<uint32_t>> AsyncWork::boxOf(const Thread &Self,
                                                                 const EffectInfo &Call) {
  const RunSpec &Given = Run.State.Spec;
  const Value Map = Self.operand(Call, 1);
  const bool IsFixed =
      Map.Bits >= address::Global && (Map.Taint & (basis::Uncertain | basis::Block)) == 0;
  TensorMapId Id = IsFixed ? Map.Bits : Call.Site;
  for (const auto [Index, Parameter] : llvm::enumerate(Run.Code.Parameters)) {
    const uint64_t Offset = Parameter ? Map.Bits - address::Local - Parameter->FrameOffset : 0;
    if (!Parameter || Offset >= Parameter->FrameBytes)
      continue;
    Id = address::Local + (Index << 32) + Offset;
    if (const auto Box = Given.Values.Boxes.find({Index, Offset}); Box != Given.Values.Boxes.end())
      return {Id, Box->second};
  }
  if (const auto Box = Given.InferredBoxes.find(Id); Box != Given.InferredBoxes.end())
    return {Id, Box->second};
  Run.State.approximate(GapKind::UnknownCopySize, Call.Site);
  return {Id, std::nullopt};
}

void AsyncWork::loadBox(Thread &Self, const EffectInfo &Call) {
  const auto [Map, Size] = boxOf(Self, Call);
  Run.forEachReceiver(Self, Call, 3, [&](auto Received) {
    const Value Target = Received(Self.operand(Call, 0));
    Value Barrier = Received(Self.operand(Call, 2));
    // A pair of blocks can share the mbarrier of either.
    constexpr uint64_t Odd = uint64_t{1} << address::RankShift;
    if (Call.Spec.Variant == Mode::Pair)
      Barrier.Bits = (Barrier.Bits & ~Odd) | (Self.operand(Call, 2).Bits & Odd);
    const Access Shape = trackedWrite(Run, Call, Size.value_or(SmallestBox), TensorAlignment);
    TensorCopy Copy{Map, Tiled.moveBox(Self, Target, Shape), Size.has_value()};
    Copy.Barrier = Size ? Barriers.track(Self, Call, Barrier, Shape.Transfer, {*Size})
                        : Barriers.trackUnsized(Self, Call, Barrier, Shape.Transfer, Target);
    for (Observer *Listener : Run.Observers)
      Listener->onTensorCopy(Copy);
  });
}

void AsyncWork::storeBox(Thread &Self, const EffectInfo &Call) {
  const auto [Map, Size] = boxOf(Self, Call);
  const Access Start =
      Tiled.moveBox(Self, Self.operand(Call, 0),
                    {.Site = Call.Site,
                     .Size = Size.value_or(SmallestBox),
                     .Alignment = TensorAlignment,
                     .Transfer = enqueue(Self, Mode::BulkCopies, MissingOrder::BulkWait)});
  for (Observer *Listener : Run.Observers)
    Listener->onTensorCopy({Map, Start, Size.has_value()});
}

void AsyncWork::storeAsync(Thread &Self, const EffectInfo &Call) {
  const uint32_t Each = Call.Spec.Immediate;
  const uint32_t Size = Each * (Call.Operands.size() - 2);
  Place Opened = Storage.open(Self, Self.operand(Call, 0),
                              trackedWrite(Run, Call, Size, llvm::bit_floor(Size)), true);
  for (uint32_t Index = 0; Index * Each < Size; ++Index) {
    Value Stored = Self.operand(Call, 2 + Index);
    Stored.Taint |= Call.Spec.has(flag::Reduces) ? basis::Data | basis::MadeUp : 0;
    Storage.put(Self, Opened, uint64_t{Index} * Each, Each, Stored);
  }
  Storage.close(Self, Opened);
  Barriers.track(Self, Call, Self.operand(Call, 1), Opened.Event.Transfer, {Size});
}

void AsyncWork::fill(Thread &Self, const EffectInfo &Call) {
  const Value Size = Self.operand(Call, 1);
  if (Size.Bits % FillAlignment != 0)
    Run.breach(Breach::FillSize, Self, Call.Site, Size);
  Value Target = Self.operand(Call, 0);
  Target.Taint |= Size.Taint;
  Storage.touch(
      Self, Target,
      {.Site = Call.Site, .Kind = AccessKind::Write, .Size = static_cast<uint32_t>(Size.Bits)},
      true);
}

/// Any cluster that has not started may be the one, so it is the next in the grid.
void AsyncWork::cancelLaunch(Thread &Self, const EffectInfo &Call) {
  const RunSpec &Given = Run.State.Spec;
  Dim3 Clusters{};
  for (unsigned Axis = 0; Axis < Clusters.size(); ++Axis)
    Clusters[Axis] = std::max(Given.Values.Grid[Axis] / Given.Values.Cluster[Axis], 1U);
  Value Response{0, basis::Block | (Given.Values.GridGuessed ? basis::Guess : 0U)};
  ++CancelledClusters;
  if (CancelledClusters <= MaxCancelledClusters && CancelledClusters < volume(Clusters)) {
    const bool IsFirst = Given.Settings.BlockIndex == Dim3{};
    const Dim3 Other = coordinatesOf(CancelledClusters - !IsFirst, Clusters);
    Response.Bits = uint64_t{1} << CancelResponse::Succeeded.first;
    for (unsigned Axis = 0; Axis < Other.size(); ++Axis)
      Response.Bits |= uint64_t{Other[Axis]} * Given.Values.Cluster[Axis]
                       << CancelResponse::Block[Axis].first;
  }
  Run.forEachReceiver(Self, Call, std::nullopt, [&](auto Received) {
    Place Opened = Storage.open(Self, Received(Self.operand(Call, 0)),
                                trackedWrite(Run, Call, ResponseBytes, ResponseBytes), true);
    Storage.put(Self, Opened, 0, sizeof Response.Bits, Response);
    Storage.put(Self, Opened, sizeof Response.Bits, sizeof Response.Bits, {});
    Storage.close(Self, Opened);
    Barriers.track(Self, Call, Received(Self.operand(Call, 1)), Opened.Event.Transfer,
                   {ResponseBytes});
  });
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
        Run.beginTransfer(MissingOrder::MatrixWait, Self.queue(Mode::Matrices).GroupEnds.size()));
    Run.State.Transfers[Product].Tracked = Run.State.Order.close(Group.Engine);
    const auto Shape = std::bit_cast<ProductShape>(Call.Spec.Immediate);
    const auto IfTransposed = [&](unsigned Operand) -> unsigned {
      return Self.operand(Call, Operand).Bits != 0 ? Shape.ElementBytes : 0;
    };
    const unsigned Rows = Shape.EighthOfN * 8;
    if (Call.Spec.has(flag::FromShared))
      Tiled.readMatrix(Self, Call, Self.Rank,
                       {Self.operand(Call, 0), GroupRows, 32, IfTransposed(2)}, Product);
    Tiled.readMatrix(
        Self, Call, Self.Rank,
        {Self.operand(Call, 1), Rows, Shape.IsSparse ? 64U : 32U, IfTransposed(3), Rows - 7},
        Product);
  }
  if (Own.size() == Group.Absent.size()) {
    const unsigned First = Run.State.indexInBlock(Self.Id) / WarpGroupThreads * WarpGroupThreads;
    Group.Absent.push_back(std::min(WarpGroupThreads, Run.State.BlockThreads - First));
  }
  if (--Group.Absent[Own.size()] == 0)
    for (const Agent Waiter : std::exchange(Group.Waiting, {}))
      Run.Threads[Waiter].State = Thread::Status::Ready;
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
  const uint32_t End = Work.GroupEnds[Work.GroupEnds.size() - Left - 1];
  // A product is done only once its whole warpgroup has issued it.
  if (Queue == Mode::Matrices && Begin != End && groupOf(Self).Absent[End - 1] != 0) {
    groupOf(Self).Waiting.push_back(Self.Id);
    Self.State = Thread::Status::AtWarpGroup;
    Self.WaitingAt = &Call;
    --Self.Next;
    return;
  }
  Work.GroupsDone = Work.GroupEnds.size() - Left;
  if (Queue == Mode::Copies)
    State.Threads[Self.Id].CopyGroupsDone = Work.GroupsDone;
  if (Queue != Mode::Matrices) {
    for (uint32_t Index = Begin; Index < End; ++Index)
      State.Transfers[Work.Issued[Index]].Waited = State.Order.now(Self.Id);
  } else if (Begin != End) {
    State.Order.acquire(Self.Id, State.Transfers[Work.Issued[End - 1]].Tracked);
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
    return multiply(Self, Call);
  case Effect::TensorLoad:
    return loadBox(Self, Call);
  case Effect::TensorStore:
    return storeBox(Self, Call);
  case Effect::StoreAsync:
    return storeAsync(Self, Call);
  case Effect::BulkFill:
    return fill(Self, Call);
  case Effect::CancelLaunch:
    return cancelLaunch(Self, Call);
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
