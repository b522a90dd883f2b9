// Finds where an address leads, moves bytes there, and announces the access.
#include "checks/simulator/machine/Memory.h"
#include "checks/kernel/KernelCode.h"
#include "checks/simulator/machine/InputData.h"
#include "llvm/Support/MathExtras.h"

namespace smem {

/// More than any GPU gives. An overrun of the launch's bytes goes on up to here, so that the run
/// shows how many are needed.
static constexpr int64_t MaxDynamicBytes = int64_t{512} * 1024;

/// What an event costs, in steps of the interpreter.
static constexpr uint64_t StepsPerEvent = 10;
static constexpr uint64_t StepsPerWord = 4;

using Space = Place::Space;

Memory::Memory(Context &Run)
    : Run(Run), Shared(Run.State.Blocks), Global(Run.State.Spec.Settings.Input) {}

/// For an address that has lost its origin on the way.
static OriginId variableAt(const Kernel &Subject, int64_t Offset) {
  OriginId Found = 0;
  for (OriginId Index = 0; Index < Subject.Variables.size(); ++Index)
    if (static_cast<int64_t>(Subject.Variables[Index].Offset) <= Offset &&
        (Found == 0 || Subject.Variables[Index].Offset > Subject.Variables[Found - 1].Offset))
      Found = Index + 1;
  return Found;
}

void Memory::locateShared(const Thread &Self, Place &Opened) {
  RunState &State = Run.State;
  Access &Event = Opened.Event;
  // Shared addresses are 32 bits wide, so an unsigned index of minus one does step back.
  const auto Bits = static_cast<uint32_t>(Opened.Address.Bits);
  const uint32_t Nearest = address::rankOf(Bits + address::OffsetMask / 2);
  Event.Owner = State.Blocks > 1 && Nearest < State.Blocks ? Nearest : Self.Rank;
  Event.Offset = Event.Origin != 0 || address::isShared(Bits)
                     ? static_cast<int32_t>(Bits - address::ofShared(Event.Owner, 0))
                     : static_cast<int64_t>(Bits & address::OffsetMask);
  if (Event.Origin == 0)
    Event.Origin = variableAt(State.Subject, Event.Offset);
  if (Event.Origin == 0) {
    State.approximate(GapKind::UnknownAddress, Event.Site);
    return;
  }
  const SharedVariable &Variable = State.variableOf(Event.Origin);
  const int64_t Begin = Event.Offset - static_cast<int64_t>(Variable.Offset);
  Event.InStorage = Begin >= 0 && Begin + Event.Size <= (Variable.IsDynamic
                                                             ? MaxDynamicBytes
                                                             : static_cast<int64_t>(Variable.Size));
  Opened.In = Space::Shared;
  Opened.Offset = Event.Offset;
  SharedSpace &Block = Shared[Event.Owner];
  if (const uint64_t End = Event.Offset + Event.Size;
      Event.InStorage && End > Block.Written.size()) {
    Block.Content.grow(llvm::alignTo(End, 1024), State.Spec.Settings.GarbageByte);
    Block.Written.resize(Block.Content.size());
    for (std::vector<uint32_t> &Epochs : Block.PageEpochs)
      Epochs.resize(Block.Content.size() / PageBytes);
  }
}

Place Memory::open(const Thread &Self, Value Address, const Access &Shape, bool IsShared) {
  Place Opened{Space::Nowhere, Address, 0, Shape};
  const uint64_t InFrame = Address.Bits - address::Local;
  if ((Address.Taint & basis::Sliced) != 0 || Shape.Size == 0)
    return Opened;
  if (InFrame < Run.Code.FrameBytes && Address.Origin == 0) {
    if (InFrame + Shape.Size <= Run.Code.FrameBytes)
      Opened.In = Space::Local;
    Opened.Offset = Self.Frame + InFrame;
    return Opened;
  }
  Opened.Event.Thread = Self.Id;
  Opened.Event.Origin = Address.Origin;
  Opened.Event.AddressBasis = basisOf(Address.Taint);
  Opened.Event.ControlBasis = basisOf(Self.Control);
  Opened.Control = Self.Control;
  // A null pointer to global memory, with a large index, comes to the same numbers.
  const bool InWindow = address::isShared(Address.Bits) && (Address.Taint & basis::Input) == 0 &&
                        (Shape.Site == NoSite || Run.State.Sites[Shape.Site].MayBeShared);
  if (Address.Origin != 0 || InWindow || (IsShared && !address::isReserved(Address.Bits))) {
    if (Shape.Site != NoSite)
      locateShared(Self, Opened);
    return Opened;
  }
  const uint64_t Table = (Address.Bits - address::Table) >> address::BufferShift;
  Opened.Offset = Address.Bits & llvm::maskTrailingOnes<uint64_t>(address::BufferShift);
  const bool InTable =
      Table < Run.Code.Tables.size() && Opened.Offset + Shape.Size <= Run.Code.Tables[Table].size();
  Opened.In = InTable ? Space::Table : Space::Global;
  return Opened;
}

Labels Memory::garbageLabelOf(SiteId Reader) {
  const size_t Index = llvm::find(GarbageReaders, Reader) - GarbageReaders.begin();
  if (Index == GarbageReaders.size())
    GarbageReaders.push_back(Reader);
  constexpr Labels Last = 1U << (label::Count - 1);
  if (Index + 2 < label::Count)
    return label::Watched << (Index + 1);
  // Further sites share the last label, which therefore tells nothing of any one of them.
  Run.State.Untraced |= Last;
  return Last;
}

bool Memory::isWatched(Agent Reader, SiteId Place) const {
  const RunState &State = Run.State;
  return Place == State.Spec.Settings.Watched.Site &&
         State.tallyOf(Reader, Place).Intervals + !State.hasJustRun(Reader, Place) ==
             State.Spec.Settings.Watched.Round;
}

Value Memory::get(Place &Opened, uint64_t Offset, unsigned Size, ScalarKind Kind) {
  // Which cell is read is part of what the value rests on.
  const Taints ByChoice = Opened.Address.Taint;
  Access &Event = Opened.Event;
  Value Content{0, basis::MadeUp | ByChoice};
  if (Opened.In == Space::Local) {
    Content = getLocal(Opened.Offset + Offset, Size, ByChoice);
  } else if (Opened.In == Space::Shared && Event.InStorage) {
    const SharedSpace &Block = Shared[Event.Owner];
    Content = Block.Content.read(Opened.Offset + Offset, Size);
    Content.Taint |= ByChoice | basis::Loaded;
    const auto *First = &Block.Written[Opened.Offset + Offset];
    if (std::find(First, First + Size, 0) != First + Size) {
      Event.GarbageLabel = garbageLabelOf(Event.Site);
      Content.Taint |=
          basis::Garbage |
          (Event.GarbageLabel >> (label::Count - 1) != 0 ? 0 : taintOf(Event.GarbageLabel));
    }
    Event.PartlyWritten |= *First != 0;
    Content.Taint |= isWatched(Event.Thread, Event.Site) ? taintOf(label::Watched) : 0;
    Event.ValueBasis |= basisOf(Content.Taint);
  } else if (Opened.In == Space::Table) {
    const auto &Table =
        Run.Code.Tables[(Opened.Address.Bits - address::Table) >> address::BufferShift];
    Content.Taint = ByChoice;
    std::memcpy(&Content.Bits, &Table[Opened.Offset + Offset], Size);
  } else if (Opened.In == Space::Global) {
    const uint64_t Address = Opened.Address.Bits + Offset;
    if (const auto &Chosen = Run.State.Spec.Values.InputWords; !Chosen.empty()) {
      const auto Own = Chosen.find(Event.Site);
      Global.settleInput(Address, Size, Kind,
                         Own == Chosen.end() ? Run.State.Spec.Settings.Input
                                             : Own->second[Offset / Size % Own->second.size()]);
    }
    Content = Global.read(Address, Size, Kind);
    // Input is as good at one address as at another, but what was stored is not.
    constexpr Taints Immaterial = basis::Uncertain & ~basis::Garbage;
    Content.Taint |=
        Content.Taint == basis::Data ? ByChoice & ~(Immaterial | basis::Shape) : ByChoice;
    for (Observer *Listener : Event.Site == NoSite ? llvm::ArrayRef<Observer *>() : Run.Observers)
      Listener->onGlobalAccess({Event.Site,
                                Event.Thread,
                                AccessKind::Read,
                                {Address, ByChoice},
                                Size,
                                Content,
                                Opened.Control});
  }
  return Content;
}

void Memory::put(const Thread &Self, Place &Opened, uint64_t Offset, unsigned Size, Value Content) {
  Access &Event = Opened.Event;
  if (Opened.In != Space::Local)
    Run.State.Consulted |= (Content.Taint | Opened.Address.Taint) & taintOf(label::Watched);
  if (Opened.In == Space::Local) {
    putLocal(Self, Opened.Offset + Offset, Size, Opened.Address.Taint, Content);
  } else if (Opened.In == Space::Shared && Event.InStorage) {
    SharedSpace &Block = Shared[Event.Owner];
    const uint64_t At = Opened.Offset + Offset;
    Event.ValueBasis |= basisOf(Content.Taint);
    const Taints Control = Event.Kind == AccessKind::Atomic ? Self.Control : Self.LocalControl;
    Content.Taint |= (Control | Opened.Address.Taint) & Implicit;
    Block.Content.write(At, Size, Content);
    std::fill_n(&Block.Written[At], Size, 1);
  } else if (Opened.In == Space::Global) {
    const uint64_t Address = Opened.Address.Bits + Offset;
    Global.write(Address, Size,
                 {Content.Bits,
                  Content.Taint | ((Self.LocalControl | Opened.Address.Taint) & Implicit),
                  Content.Origin});
    for (Observer *Listener : Event.Site == NoSite ? llvm::ArrayRef<Observer *>() : Run.Observers)
      Listener->onGlobalAccess({Event.Site,
                                Event.Thread,
                                Event.Kind,
                                {Address, Opened.Address.Taint},
                                Size,
                                Content,
                                Self.Control});
  }
}

void Memory::close(const Thread &Self, Place &Opened) {
  Access &Event = Opened.Event;
  RunState &State = Run.State;
  if (Event.Site == NoSite)
    return;
  if (!Event.IsPartOfTile)
    Event.Occurrence = Run.tally(Self, Event.Site);
  if (Opened.In != Space::Shared)
    return;
  State.Steps += StepsPerEvent + StepsPerWord * (Event.Size / 4);
  State.Consulted |= Opened.Address.Taint;
  if (int64_t &Furthest = State.Furthest[Event.Site]; Event.Offset > Furthest) {
    Furthest = Event.Offset;
    State.LastNewGround = State.Steps;
  }
  State.Stats[Event.Site].Overruns += !Event.InStorage;
  if (Event.writes())
    State.WriteGuards |= Event.AddressBasis;
  if ((Event.AddressBasis & basis::Unknown) != 0)
    State.approximate(GapKind::UnknownAddress, Event.Site);
  if (Event.InStorage)
    Event.Bytes = Shared[Event.Owner].Content.bytesAt(Opened.Offset);
  if (State.Code.HasTiles && Event.InStorage && !Event.IsPartOfTile &&
      !usesMbarrier(State.Sites[Event.Site].Spec.Kind))
    for (uint64_t Page = Opened.Offset / PageBytes; Page * PageBytes < Opened.Offset + Event.Size;
         ++Page)
      Shared[Event.Owner].PageEpochs[Event.writes()][Page] = Epoch;
  for (Observer *Listener : Run.Observers)
    Listener->onAccess(Event);
}

uint32_t Memory::lastPlainAccess(unsigned Rank, uint64_t Begin, uint64_t End, bool Writes) const {
  const auto Epochs = Shared[Rank].PageEpochs[Writes].begin();
  return Begin >= End
             ? 0
             : *std::max_element(
                   std::next(Epochs, static_cast<ptrdiff_t>(Begin / PageBytes)),
                   std::next(Epochs, static_cast<ptrdiff_t>(llvm::divideCeil(End, PageBytes))));
}

void Memory::assumeWritten(Thread &Self, Value Address, uint64_t Size) {
  Access Shape{.Site = 0, .Size = 1};
  const Place Start = open(Self, Address, Shape, true);
  if (Start.In != Space::Shared || !Start.Event.InStorage)
    return;
  const SharedVariable &Variable = Run.State.variableOf(Start.Event.Origin);
  const uint64_t End = Variable.Offset + (Variable.IsDynamic ? MaxDynamicBytes : Variable.Size);
  Shape.Size = std::min(Size, End - Start.Offset);
  open(Self, Address, Shape, true);
  SharedSpace &Block = Shared[Start.Event.Owner];
  std::fill_n(&Block.Written[Start.Offset], Shape.Size, 1);
  Run.State.Steps += Shape.Size / 64;
  Block.Content.taint(Start.Offset, Shape.Size, basis::Data | basis::MadeUp);
}

} // namespace smem
