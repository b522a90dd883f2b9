#include "checks/rules/Rule.h"
#include "checks/model/DebugPlaces.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace smem {

/// One missing barrier can show at many pairs of sites, but no more are needed to tell it.
static constexpr size_t MaxSightings = 96;
/// Deeper call chains are cut to the calls nearest the kernel.
static constexpr size_t MaxCallNotes = 3;

std::string Phrase::spell(bool Hedged) const {
  return Subject + (Hedged ? " may " : " ") + Verb + (Hedged || IsPlural ? " " : "s ") + Rest;
}

static int doubtsIn(Taints Basis) {
  return std::popcount(Basis & (taint::Input | taint::Guess | taint::DataBound | taint::Hashed));
}

bool SightingLog::wants(Check Id, SiteId Site, SiteId OtherSite, Taints Basis) const {
  if (taint::isSuspect(Basis) || (Spoiled && (Basis & taint::Loaded) != 0))
    return false;
  const auto Known = Positions.find({Id, Site, OtherSite});
  if (Known == Positions.end())
    return !Overflowed;
  return doubtsIn(Basis) < doubtsIn(Sightings[Known->second].basis());
}

void SightingLog::add(Sighting Seen) {
  Seen.AfterAbridging = State.Abridged;
  const auto [Known, IsNew] =
      Positions.try_emplace({Seen.Id, Seen.Site, Seen.OtherSite}, Sightings.size());
  if (IsNew)
    Sightings.emplace_back();
  Sightings[Known->second] = std::move(Seen);
  Overflowed = Sightings.size() >= MaxSightings;
}

CallStack Rule::stackOf(SiteId Place) const {
  return callStackOf(*State.Sites[Place].Inst, State.Subject);
}

AccessEvidence Rule::evidenceOf(const Access &Event) const {
  return {stackOf(Event.Site),
          Event.Kind,
          Event.Transfer != 0,
          State.indexInBlock(Event.Thread),
          State.partitionOf(Event.Origin),
          Event.Offset - static_cast<int64_t>(State.variableOf(Event.Origin).Offset),
          Event.Size};
}

Sighting Rule::sightingAt(Check Id, const Access &Event) const {
  Sighting Seen{Id, Event.Site, NoSite, Event.AddressTaint, Event.ControlTaint};
  const AccessEvidence &Touched = Seen.Facts.Second.emplace(evidenceOf(Event));
  Seen.Where = userLocation(Touched.Stack);
  Seen.Variable = Touched.Through.Variable;
  noteCalls(Touched.Stack, Seen.Notes);
  return Seen;
}

std::string Rule::nameThread(Agent Thread) const {
  const Dim3 &Block = State.Spec.Values.Block;
  const unsigned Index = State.indexInBlock(Thread);
  std::string Name = "thread " + std::to_string(Index);
  if (Block[2] > 1)
    Name = llvm::formatv("thread ({0}, {1}, {2})", Index % Block[0], Index / Block[0] % Block[1],
                         Index / Block[0] / Block[1]);
  else if (Block[1] > 1)
    Name = llvm::formatv("thread ({0}, {1})", Index % Block[0], Index / Block[0]);
  return State.Blocks > 1 ? Name + " of block " + std::to_string(State.rankOf(Thread)) : Name;
}

std::string Rule::nameElement(const AccessEvidence &Touched) const {
  const Partition &Part = Touched.Through;
  const SharedVariable &Variable = State.Subject.Variables[Part.Variable];
  // A static array is better known by its own name, unless it is only a pool of bytes.
  if (Part.IsCarved && (Variable.IsDynamic || Variable.ElementSize == 1))
    return llvm::formatv("'{0}[{1}]'", Part.Name,
                         llvm::divideFloorSigned(Touched.Offset - Part.Start,
                                                 static_cast<int64_t>(Part.ElementSize)));
  int64_t Element =
      llvm::divideFloorSigned(Touched.Offset, static_cast<int64_t>(Variable.ElementSize));
  std::string Indices;
  for (size_t Axis = Variable.Extents.size(); Axis-- > 0;) {
    const auto Extent = static_cast<int64_t>(Variable.Extents[Axis]);
    const bool TakesRest = Axis == 0 || Extent == 0 || Element < 0;
    Indices.insert(0, "[" + std::to_string(TakesRest ? Element : Element % Extent) + "]");
    Element = TakesRest ? 0 : Element / Extent;
  }
  return "'" + Variable.Name + Indices + "'";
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

void noteCalls(const CallStack &Stack, std::vector<Note> &Notes) {
  std::vector<Note> Calls;
  const Frame *Callee = nullptr;
  for (const Frame &Call : Stack) {
    if (Call.InLibrary)
      continue;
    if (Callee)
      Calls.push_back(
          {Call.Where, Callee->Function.starts_with("operator") || Callee->Function.empty()
                           ? "called from here"
                           : "'" + llvm::StringRef(Callee->Function).split('<').first.str() +
                                 "' is called here"});
    Callee = &Call;
  }
  for (const Note &Call : llvm::ArrayRef(Calls).take_back(MaxCallNotes))
    if (!llvm::is_contained(Notes, Call))
      Notes.push_back(Call);
}

std::string countOf(uint64_t Count, llvm::StringRef Noun) {
  return llvm::formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : "s");
}

} // namespace smem
