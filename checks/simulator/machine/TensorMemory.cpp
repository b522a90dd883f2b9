#include "checks/simulator/machine/TensorMemory.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

static constexpr uint32_t AllColumns = 512;
static constexpr uint32_t FewestColumns = 32;
static constexpr unsigned AllLanes = 128;
static constexpr unsigned LanesPerBit = 16;
static constexpr uint8_t EveryLane = 0xFF;
/// The first sixteen of each warp's lanes.
static constexpr uint8_t HalfOfEachWarp = 0x55;
/// One row of K is 32 bytes.
static constexpr uint32_t ColumnsOfA = 8;

static uint32_t columnOf(Value Address) { return Address.Bits & UINT16_MAX; }
static uint32_t laneOf(Value Address) { return Address.Bits >> 16 & UINT16_MAX; }

TensorMemory::Queue &TensorMemory::queueOf(const Thread &Self, const EffectInfo &Call) {
  Queue &Own = takesWholeWarp(Call.Spec.Kind) ? Queues[{Self.Warp, 1 + Call.Spec.has(flag::Writes)}]
                                              : Queues[{Self.Id, 0}];
  if (Own.Engine == 0)
    Own.Engine = Run.State.Order.newAgent();
  return Own;
}

TransferId TensorMemory::issue(const Thread &Self, const EffectInfo &Call) {
  const TransferId Work = Run.beginTransfer(
      takesWholeWarp(Call.Spec.Kind) ? MissingOrder::TmemWait : MissingOrder::TmemCommit);
  Queue &Own = queueOf(Self, Call);
  Run.State.Transfers[Work].Tracked = Own.Last = Run.State.Order.close(Own.Engine);
  return Work;
}

llvm::SmallVector<unsigned, 2> TensorMemory::ranksOf(const Thread &Self,
                                                     const EffectInfo &Call) const {
  llvm::SmallVector<unsigned, 2> Ranks{Self.Rank};
  if (Call.Spec.Variant == Mode::Pair && (Self.Rank ^ 1U) < Run.State.Blocks)
    Ranks.push_back(Self.Rank ^ 1U);
  return Ranks;
}

void TensorMemory::access(const Thread &Self, const EffectInfo &Call, Value Address,
                          TmemAccess Shape) {
  Run.State.Consulted |= Address.Taint;
  Run.State.Steps += 20;
  if ((Address.Taint & basis::Unknown) != 0)
    return Run.State.approximate(GapKind::UnknownAddress, Call.Site);
  Shape.Site = Call.Site;
  Shape.Thread = Self.Id;
  Shape.Column = columnOf(Address);
  Shape.On = {basisOf(Address.Taint), basisOf(Self.Control)};
  uint32_t Reached = Shape.Column;
  for (const auto &[First, Held] : Allocations[Shape.Owner])
    if (First <= Reached)
      Reached = std::max(Reached, First + Held.Columns);
  if (Reached < Shape.Column + Shape.Columns)
    Run.breach(Breach::UnallocatedColumn, Self, Call.Site, {Reached, Address.Taint});
  for (Observer *Listener : Run.Observers)
    Listener->onTmemAccess(Shape);
}

void TensorMemory::allocate(Thread &Self, const EffectInfo &Call) {
  const Value Columns = Self.operand(Call, 1);
  std::map<uint32_t, Allocation> &Held = Allocations[Self.Rank];
  uint32_t First = 0;
  for (const auto &[Start, Other] : Held)
    if (Start < First + Columns.Bits)
      First = Start + Other.Columns;
  if (!llvm::isPowerOf2_64(Columns.Bits) || Columns.Bits < FewestColumns ||
      Columns.Bits > AllColumns)
    Run.breach(Breach::ColumnCount, Self, Call.Site, Columns);
  else if (First + Columns.Bits > AllColumns)
    Run.breach(Breach::TooManyColumns, Self, Call.Site, Columns);
  Held[First] = {static_cast<uint32_t>(Columns.Bits), Self.Id, Call.Site};

  Place Opened = Storage.open(Self, Self.operand(Call, 0),
                              {.Site = Call.Site,
                               .Kind = AccessKind::Write,
                               .Size = 4,
                               .Alignment = 4,
                               .ByWholeWarp = true},
                              true);
  Storage.put(Self, Opened, 0, 4, {First});
  Storage.close(Self, Opened);
  Run.beginSetUp(Self);
  Run.completeSetUp(Self);
}

void TensorMemory::free(const Thread &Self, const EffectInfo &Call) {
  const Value Address = Self.operand(Call, 0);
  const auto Columns = static_cast<uint32_t>(Self.operand(Call, 1).Bits);
  access(Self, Call, Address,
         {.Owner = Self.Rank, .Writes = true, .Lanes = EveryLane, .Columns = Columns});
  std::erase_if(Allocations[Self.Rank], [&](const auto &Held) {
    return (Address.Taint & basis::Unknown) != 0 ||
           (Held.first >= columnOf(Address) &&
            Held.first + Held.second.Columns <= columnOf(Address) + Columns);
  });
}

void TensorMemory::noteUnfreedColumns() {
  for (const auto &OfBlock : Allocations)
    for (const Allocation &Held : llvm::make_second_range(OfBlock))
      Run.breach(Breach::UnfreedColumns, Run.Threads[Held.Thread], Held.Site,
                 {Held.Columns, Run.State.SyncGuards});
}

void TensorMemory::move(const Thread &Self, const EffectInfo &Call) {
  const auto Shape = std::bit_cast<TmemShape>(Call.Spec.Immediate);
  Value Address = Self.operand(Call, 0);
  // The hardware gives each warp its own quarter, and libraries leave that out of the address.
  const unsigned OwnLanes = Run.State.indexInBlock(Self.Id) % AllLanes / WarpSize * WarpSize;
  if (laneOf(Address) >= WarpSize && laneOf(Address) / WarpSize * WarpSize != OwnLanes)
    Run.breach(Breach::LaneOfOtherWarp, Self, Call.Site, {laneOf(Address), Address.Taint});
  const unsigned First = OwnLanes + (Shape.Lanes == WarpSize ? 0 : laneOf(Address) % WarpSize);
  const TmemAccess Whole{
      .Owner = Self.Rank,
      .Writes = Call.Spec.has(flag::Writes),
      .Lanes = static_cast<uint8_t>((Shape.Lanes == WarpSize ? 3 : 1) << First / LanesPerBit),
      .Columns = Shape.Columns,
      .Transfer = issue(Self, Call)};
  access(Self, Call, Address, Whole);
  if (const uint64_t ToSecondHalf = Self.operand(Call, 1).Bits) {
    Address.Bits += ToSecondHalf;
    access(Self, Call, Address, Whole);
  }
}

void TensorMemory::copy(Thread &Self, const EffectInfo &Call) {
  const auto Shape = std::bit_cast<TmemShape>(Call.Spec.Immediate);
  const bool ReadsShared = Call.Spec.Kind == Effect::TmemCopy;
  const TransferId Work = issue(Self, Call);
  if (!ReadsShared)
    Run.tally(Self, Call.Site);
  for (const unsigned Rank : ranksOf(Self, Call)) {
    if (ReadsShared)
      Tiled.readMatrix(Self, Call, Rank, {Self.operand(Call, 0), Shape.Rows, Shape.Columns * 4U},
                       Work);
    access(Self, Call, Self.operand(Call, ReadsShared),
           {.Owner = static_cast<uint8_t>(Rank),
            .Writes = true,
            .Lanes = EveryLane,
            .Columns = Shape.Columns,
            .Transfer = Work});
  }
}

void TensorMemory::multiply(Thread &Self, const EffectInfo &Call) {
  const auto Shape = std::bit_cast<ProductShape>(Call.Spec.Immediate);
  const Value Instruction = Self.operand(Call, 2);
  const auto Field = [&](unsigned First, unsigned Bits) -> unsigned {
    return Instruction.Bits >> First & llvm::maskTrailingOnes<unsigned>(Bits);
  };
  const auto Operand = [&](unsigned Index) {
    Value Given = Self.operand(Call, Index);
    Given.Taint |= Instruction.Taint;
    return Given;
  };
  // Each block of a pair holds half the rows of A, of B and of D.
  const unsigned Blocks = Call.Spec.Variant == Mode::Pair ? 2 : 1;
  const unsigned N = Field(17, 6) * 8;
  const unsigned Rows = Field(24, 5) * 16 / Blocks;
  // Fewer rows than lanes either leave half the lanes unused, or fold N over the rest.
  const bool Folds = Shape.IsWeightStationary || (Blocks == 2 && !Shape.IsSparse);
  const uint32_t Columns = Folds ? N * std::min(Rows, AllLanes) / AllLanes : N;
  const auto Lanes = [&](Value Address) -> uint8_t {
    return Rows >= AllLanes || Folds ? EveryLane
                                     : HalfOfEachWarp << laneOf(Address) / LanesPerBit % 2;
  };
  const TransferId Work = issue(Self, Call);
  for (const unsigned Rank : ranksOf(Self, Call)) {
    const auto Touch = [&](unsigned Index, uint32_t Width, bool Writes) {
      access(Self, Call, Operand(Index),
             {.Owner = static_cast<uint8_t>(Rank),
              .Writes = Writes,
              .Lanes = Lanes(Operand(Index)),
              .Columns = Width,
              .Transfer = Work});
    };
    if (Call.Spec.has(flag::FromShared))
      Tiled.readMatrix(Self, Call, Rank, {Operand(1), Rows, 32, Field(15, 1) * Shape.ElementBytes},
                       Work);
    else
      Touch(1, ColumnsOfA, /*Writes=*/false);
    Tiled.readMatrix(Self, Call, Rank,
                     {Operand(0), N / Blocks, Shape.IsSparse ? 64U : 32U,
                      Field(16, 1) * Shape.ElementBytes, std::max(N / Blocks, 16U) - 15},
                     Work);
    Touch(3, Columns, /*Writes=*/true);
    // Of scale factors and of a sparse matrix's indices, the first column stands for all.
    for (unsigned Index = 4; Index < Call.Operands.size(); ++Index)
      Touch(Index, 1, /*Writes=*/false);
  }
}

void TensorMemory::execute(Thread &Self, const EffectInfo &Call) {
  if (Call.Spec.Kind == Effect::TmemMma)
    return multiply(Self, Call);
  if (Call.Spec.Kind != Effect::TmemCommit)
    return copy(Self, Call);
  Run.forEachReceiver(Self, Call, 1, [&](auto Received) {
    Barriers.arriveAfter(Self, Call, Received(Self.operand(Call, 0)), queueOf(Self, Call).Last);
  });
}

void TensorMemory::execute(const Warp &Group, uint32_t Lanes) {
  Thread &First = Run.Threads[Group.First + std::countr_zero(Lanes)];
  const EffectInfo &Call = *First.WaitingAt;
  if (Call.Spec.Kind == Effect::TmemAllocate)
    return allocate(First, Call);
  Run.tally(First, Call.Site);
  if (Call.Spec.Kind == Effect::TmemFree)
    return free(First, Call);
  if (Call.Spec.Kind == Effect::TmemMove)
    move(First, Call);
  const Stamp Done = Call.Spec.Kind == Effect::TmemWait ? queueOf(First, Call).Last : Stamp();
  Run.forEachLane(Group, Lanes, [&](const Thread &Lane) {
    Run.State.Order.acquire(Lane.Id, Done);
    Context::setMadeUpResults(Lane, Call, Lane.Id);
  });
}

} // namespace smem
