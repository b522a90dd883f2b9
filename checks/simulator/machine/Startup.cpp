// Sets threads up: their constants, special registers and arguments.
#include "checks/model/Architecture.h"
#include "checks/simulator/machine/InputData.h"
#include "checks/simulator/machine/Machine.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

Machine::Machine(const Program &Code, RunState &State, llvm::ArrayRef<Observer *> Observers)
    : Run{Code, State, Observers}, Storage(Run), Gates(Run), SharedBarriers(Run, Storage),
      Tiled(Run, Storage), Async(Run, Storage, SharedBarriers, Tiled),
      Tmem(Run, Storage, SharedBarriers, Tiled), Lanes(Run, Storage, Tmem), Skipper(Run),
      Registers(State.Threads.size() * Code.Registers) {
  State.Branches.resize(Code.Branches.size());
  State.MostRepeats.resize(Code.Loops.size());
  State.Steps += Registers.size() / 4;
  Run.Threads.resize(State.Threads.size());
  for (const auto [Id, Self] : llvm::enumerate(Run.Threads)) {
    Self.Id = Id;
    Self.Rank = State.rankOf(Id);
    Self.Lane = State.indexInBlock(Id) % WarpSize;
    if (Self.Lane == 0)
      Run.Warps.push_back({Self.Id});
    Self.Warp = Run.Warps.size() - 1;
    Run.Warps.back().Live |= 1U << Self.Lane;
    start(Self);
  }
  passArguments();
}

void Machine::start(Thread &Self) {
  Self.Registers = Registers.data() + size_t{Self.Id} * Run.Code.Registers;
  Self.Frame = Self.Id * Run.Code.FrameBytes;
  for (auto [Register, Known] : Run.Code.Constants) {
    if (Known.Origin != 0)
      Known.Bits += uint64_t{Self.Rank} << address::RankShift;
    Self.Registers[Register] = Known;
  }
  for (const Slot Register : Run.Code.LargeLocals)
    Self.Registers[Register].Bits += uint64_t{Self.Id} << address::LargeLocalThreadShift;
  for (const auto [Register, Spec] : Run.Code.Specials)
    Self.Registers[Register] = specialRegister(Self, Spec);
}

static uint32_t coordinate(unsigned Linear, const Dim3 &Shape, unsigned Axis) {
  for (unsigned Inner = 0; Inner < Axis; ++Inner)
    Linear /= Shape[Inner];
  return Linear % Shape[Axis];
}

Value Machine::specialRegister(const Thread &Self, EffectSpec Spec) const {
  const RunSpec &Given = Run.State.Spec;
  const ConcreteLaunch &Values = Given.Values;
  const unsigned Axis = Spec.Immediate % 3;
  const unsigned InBlock = Run.State.indexInBlock(Self.Id);
  const Taints OfShape = Values.BlockGuessed     ? basis::Shape
                         : Values.BlockIsOneCase ? basis::HostCase
                                                 : 0U;
  const Taints OfGrid = Values.GridGuessed ? basis::Guess : 0;
  const uint32_t Cluster = Given.Settings.BlockIndex[Axis] / Values.Cluster[Axis];
  const uint32_t InCluster = coordinate(Self.Rank, Values.Cluster, Axis);
  // Every grid has a first block.
  const Taints OfBlock = basis::Block | (Cluster == 0 ? 0 : OfGrid);
  const uint64_t Own = uint64_t{1} << Self.Lane;
  switch (Spec.Variant) {
  case Mode::ThreadIndex:
    return {coordinate(InBlock, Values.Block, Axis), basis::Thread | OfShape};
  case Mode::BlockShape:
    return {Values.Block[Axis], OfShape};
  case Mode::BlockIndex:
    return {Cluster * Values.Cluster[Axis] + InCluster, OfBlock | (OfGrid ? basis::Shape : 0)};
  case Mode::GridShape:
    return {Values.Grid[Axis], OfGrid};
  case Mode::ClusterIndex:
    return {Cluster, OfBlock};
  case Mode::ClusterCount:
    return {std::max(Values.Grid[Axis] / Values.Cluster[Axis], 1U), OfGrid};
  case Mode::IndexInCluster:
    return {InCluster};
  case Mode::ClusterShape:
    return {Values.Cluster[Axis]};
  case Mode::Rank:
    return {Self.Rank};
  case Mode::RankCount:
    return {Run.State.Blocks};
  case Mode::Lane:
    return {Self.Lane, basis::Thread};
  case Mode::Warp:
    return {InBlock / WarpSize, basis::Thread | OfShape};
  case Mode::LaneMask:
    return {((Spec.Immediate & LanesBelow) != 0 ? Own - 1 : 0) |
                ((Spec.Immediate & OwnLane) != 0 ? Own : 0) |
                ((Spec.Immediate & LanesAbove) != 0 ? UINT32_MAX & ~(2 * Own - 1) : 0),
            basis::Thread};
  case Mode::DynamicBytes:
    return {Values.DynamicBytes.value_or(DefaultBlockLimit),
            !Values.DynamicBytes || Values.BytesGuessed ? basis::Guess : 0U};
  default:
    return {address::Reserved + uint64_t{Self.Rank} * 4096};
  }
}

void Machine::passArguments() {
  const RunState &State = Run.State;
  Cells Frame;
  Frame.grow(Run.Code.FrameBytes, 0);
  // What no field describes, such as a long array or a union, is input.
  for (const auto &Parameter : Run.Code.Parameters)
    for (uint64_t Offset = 0; Parameter && Offset < Parameter->FrameBytes; Offset += 4)
      Frame.write(
          Parameter->FrameOffset + Offset, 4,
          inputAt(address::Global + Offset, 4, ScalarKind::Integer, State.Spec.Settings.Input));
  for (const ParameterField &Field : State.Subject.Fields)
    if (Field.Parameter < Run.Code.Parameters.size())
      if (const auto &Parameter = Run.Code.Parameters[Field.Parameter];
          Parameter && Parameter->FrameBytes != 0)
        Frame.write(Parameter->FrameOffset + Field.Offset / 4 * 4, 4, {});

  for (const auto [Index, Field] : llvm::enumerate(State.Subject.Fields)) {
    if (Field.Parameter >= Run.Code.Parameters.size())
      continue;
    const auto &Parameter = Run.Code.Parameters[Field.Parameter];
    if (!Parameter)
      continue;
    const ConcreteLaunch::Field Given = State.Spec.Values.Fields[Index];
    Value Content{Given.Bits & llvm::maskTrailingOnes<uint64_t>(8 * Field.Size),
                  Given.Guessed     ? basis::Guess
                  : Given.IsOneCase ? basis::HostCase
                                    : 0U};
    // All that null would change for such a pointer is that it aliases the other null ones.
    if (Field.Kind == ScalarKind::Pointer && (Given.Bits != 0 || Parameter->IsOnlyFollowed))
      Content.Bits = address::ofBuffer(Index);
    if (Field.Kind == ScalarKind::Boolean)
      Content.Bits = Given.Bits != 0;
    if (Parameter->FrameBytes != 0)
      Frame.write(Parameter->FrameOffset + Field.Offset, Field.Size, Content);
    else if (Field.Offset == 0)
      for (const Thread &Self : Run.Threads)
        Self.Registers[Parameter->Register] = Content;
  }
  Storage.Locals.repeat(Frame, Run.Threads.size());
}

} // namespace smem
