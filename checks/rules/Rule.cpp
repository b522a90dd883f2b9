#include "checks/rules/Rule.h"
#include "checks/kernel/KernelCode.h"
#include "checks/model/DebugPlaces.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace smem {

Grounds Rule::unlessUnknown(Grounds On) const {
  On.AfterUnknownInstruction = State.has(GapKind::UnknownInstruction);
  return On;
}

CallStack Rule::stackOf(SiteId Place) const {
  return callStackOf(*State.Sites[Place].Inst, State.Subject);
}

AccessEvidence Rule::evidenceOf(const Access &Event) const {
  const std::optional<NamedObject> Whole = State.objectAt(Event.Offset);
  return {stackOf(Event.Site),
          Event.Kind,
          Event.Transfer != 0,
          State.indexInBlock(Event.Thread),
          State.partitionOf(Event.Origin),
          Event.Offset - static_cast<int64_t>(State.variableOf(Event.Origin).Offset),
          Event.Size,
          Whole ? Whole->Local : nullptr};
}

Grounds Rule::groundsOfOverrun(const Access &Event) const {
  Grounds On = groundsOf(Event);
  if ((On.Control & basis::TileBound) != 0 && State.Code.sweeps(*State.Sites[Event.Site].Inst))
    On.Control = (On.Control & ~basis::TileBound) | basis::DataBound;
  return On;
}

Observation Rule::observationAt(Check Id, const Access &Event) const {
  Observation Seen{Id, Event.Site, NoSite,
                   isOverrun(Id) ? groundsOfOverrun(Event) : groundsOf(Event)};
  const AccessEvidence &Touched = Seen.Facts.Second.emplace(evidenceOf(Event));
  Seen.Stack = Touched.Stack;
  Seen.Where = userLocation(Touched.Stack);
  Seen.Variable = Touched.Through.Variable;
  noteCalls(Touched.Stack, Seen.Notes);
  return Seen;
}

Observation Rule::observationAt(Check Id, SiteId Place, SiteId Other, Grounds On,
                                Phrase Message) const {
  const CallStack Stack = stackOf(Place);
  Observation Seen{Id, Place, Other, On, userLocation(Stack), std::move(Message)};
  Seen.Stack = Stack;
  noteCalls(Stack, Seen.Notes);
  return Seen;
}

std::string Rule::asyncOperationAt(SiteId Place) const {
  switch (State.Sites[Place].Spec.Kind) {
  case Effect::GroupMma:
    return "wgmma";
  case Effect::TmemMma:
    return "tcgen05.mma";
  case Effect::TmemCopy:
    return "tcgen05.cp";
  case Effect::CancelLaunch:
    return "try_cancel";
  default:
    return "bulk copy";
  }
}

void Rule::noteInferredBoxes(Observation &Seen) const {
  if (!State.Spec.InferredBoxes.empty())
    Seen.Notes.push_back({Seen.Where, "no tensor map is in sight, so each copy is taken to fill "
                                      "the tile that the kernel reads"});
}

Note Rule::noteCount(const MbarrierState &Barrier) const {
  return {userLocation(stackOf(Barrier.Place.Site)),
          nameMbarrier(Barrier) + " is initialised here, for " + countOf(Barrier.Count, "arrival")};
}

std::string Rule::nameThread(Agent Thread) const {
  const Dim3 &Block = State.Spec.Values.Block;
  const unsigned Index = State.indexInBlock(Thread);
  std::string Name = "thread " + std::to_string(Index);
  const auto [X, Y, Z] = coordinatesOf(Index, Block);
  if (Block[2] > 1)
    Name = llvm::formatv("thread ({0}, {1}, {2})", X, Y, Z);
  else if (Block[1] > 1)
    Name = llvm::formatv("thread ({0}, {1})", X, Y);
  return State.Blocks > 1 ? Name + " of block " + std::to_string(State.rankOf(Thread)) : Name;
}

/// A union of many members would give too many names to read.
static std::string nameMember(const std::string &Object, const TypeShape &Shape, int64_t Offset) {
  const auto Paths = Shape.pathsTo(Offset);
  const std::string First = "'" + Object + Paths.front() + "'";
  return Paths.size() == 1 ? First : First + " (also '" + Object + Paths[1] + "')";
}

std::string Rule::nameElement(const AccessEvidence &Touched) const {
  const Partition &Part = Touched.Through;
  const SharedVariable &Variable = State.Subject.Variables[Part.Variable];
  // A static array is better known by its own name, unless it is only a pool of bytes.
  const bool IsPool = Variable.IsDynamic || Variable.ElementSize == 1;
  if (const auto Whole =
          IsPool ? State.objectAt(Touched.Offset + static_cast<int64_t>(Variable.Offset))
                 : std::nullopt)
    return nameMember(Whole->Local->Name, *Whole->Local->ElementShape,
                      Touched.Offset + static_cast<int64_t>(Variable.Offset) - Whole->Start);
  if (Part.IsCarved && IsPool) {
    const auto Size = static_cast<int64_t>(Part.ElementSize);
    return nameMember(llvm::formatv("{0}[{1}]", Part.Name,
                                    llvm::divideFloorSigned(Touched.Offset - Part.Start, Size)),
                      *Part.ElementShape, llvm::mod(Touched.Offset - Part.Start, Size));
  }
  const auto Size = static_cast<int64_t>(Variable.ElementSize);
  int64_t Element = llvm::divideFloorSigned(Touched.Offset, Size);
  const bool IsOutside = Variable.Extents.empty() && Element != 0;
  std::string Indices;
  for (size_t Axis = Variable.Extents.size(); Axis-- > 0;) {
    const auto Extent = static_cast<int64_t>(Variable.Extents[Axis]);
    const bool TakesRest = Axis == 0 || Extent == 0 || Element < 0;
    Indices.insert(0, "[" + std::to_string(TakesRest ? Element : Element % Extent) + "]");
    Element = TakesRest ? 0 : Element / Extent;
  }
  return IsOutside ? "'" + Variable.Name + "'"
                   : nameMember(Variable.Name + Indices, *Variable.ElementShape,
                                llvm::mod(Touched.Offset, Size));
}

std::string verbFor(AccessKind Kind) {
  if (Kind == AccessKind::Atomic)
    return "update";
  return Kind == AccessKind::Read ? "read" : "write";
}

Note noteAt(const AccessEvidence &Touched) {
  const char *Done = Touched.Kind == AccessKind::Read ? "read" : "written";
  return {userLocation(Touched.Stack),
          llvm::formatv("{0}{1} here", Touched.Kind == AccessKind::Atomic ? "updated" : Done,
                        Touched.IsAsync ? " asynchronously" : "")};
}

} // namespace smem
