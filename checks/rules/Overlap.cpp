// Two names for the same bytes: X writes, Y overwrites, and X reads. That need be no race at all.
#include "checks/rules/Rules.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

namespace {

class OverlapRule : public Rule {
public:
  using Rule::Rule;

  void onAccess(const Access &Event) override {
    if (!Event.InStorage || Event.Owner != 0 || (Event.AddressBasis & basis::Unknown) != 0)
      return;
    const OriginId Name = State.settled(Event.Origin);
    // Only a variable with a second name can be at fault; a pointer is carved before it is used.
    const bool HasOneName = !State.variableOf(Name).IsDynamic &&
                            State.Origins.size() == State.Subject.Variables.size() + 1;
    if (Name >= MaxNames && !HasOneName)
      Log.approximate(GapKind::TooManyPartitions, Event.Site);
    if (Name >= MaxNames || HasOneName)
      return;
    if (static_cast<int64_t>(Bytes.size()) < Event.Offset + Event.Size)
      Bytes.resize(Event.Offset + Event.Size + 1024);
    const llvm::MutableArrayRef<Byte> Touched(&Bytes[Event.Offset], Event.Size);
    if (Event.Kind != AccessKind::Write) {
      IsRead |= 1U << Name;
      for (const Byte *Sample : {&Touched.front(), &Touched.back()})
        if (Sample->Writer != Name && Sample->Writer != 0)
          readOthers(*Sample, Name, Event);
    }
    if (!Event.writes())
      return;
    const uint32_t Own = 1U << Name;
    const bool IsConstant = State.Sites[Event.Site].StoresConstant;
    for (Byte &Cell : Touched) {
      if (Cell.Writer != Name)
        Cell.LostSite = Cell.Site;
      Cell = {Cell.WrittenBy | Own, IsConstant ? Cell.ClearedBy | Own : Cell.ClearedBy & ~Own,
              Event.AddressBasis,   Event.ControlBasis,
              Event.Site,           Cell.LostSite,
              Event.Thread,         static_cast<uint8_t>(Name)};
    }
  }

  void onEnd() override {
    for (const auto &[Names, Found] : Clobbers)
      if (areSeparateStorage(Names.first, Names.second))
        Log.add(Found);
  }

private:
  static constexpr OriginId MaxNames = 32;

  struct Byte {
    uint32_t WrittenBy = 0; ///< A bit for each name.
    uint32_t ClearedBy = 0; ///< The names whose last write here was of a constant.
    Basis AddressBasis = 0;
    Basis ControlBasis = 0;
    SiteId Site = NoSite;
    SiteId LostSite = NoSite; ///< The last write through another name.
    Agent Thread = 0;
    uint8_t Writer = 0;
  };

  /// Two declarations, or two calls of one accessor, that each claim the whole dynamic segment.
  bool areAliases(OriginId Left, OriginId Right) const {
    const OriginInfo &First = State.Origins[Left];
    const OriginInfo &Second = State.Origins[Right];
    const auto IsFromAccessor = [&](const OriginInfo &Info) {
      return Info.Carving && State.Subject.Carvings[*Info.Carving].FromCall &&
             Info.Start == static_cast<int64_t>(State.Subject.DynamicOffset);
    };
    return State.variableOf(Left).IsDynamic &&
           (First.Variable != Second.Variable || (IsFromAccessor(First) && IsFromAccessor(Second)));
  }

  bool isViewOf(OriginId View, OriginId Whole) const {
    return State.Origins[View].Start == State.Origins[Whole].Start && State.Origins[View].Carving &&
           State.settled(State.Origins[View].Parent) == Whole;
  }

  /// Names that hand data to each other are views of one array, as is one that is never read.
  bool areSeparateStorage(OriginId Victim, OriginId Intruder) const {
    return State.settled(Victim) == Victim && State.settled(Intruder) == Intruder &&
           (IsRead >> Intruder & 1) != 0 && (ReadsFrom[Victim] >> Intruder & 1) == 0 &&
           (ReadsFrom[Intruder] >> Victim & 1) == 0 && !isViewOf(Victim, Intruder) &&
           !isViewOf(Intruder, Victim);
  }

  void readOthers(const Byte &Cell, OriginId Name, const Access &Event) {
    if ((Cell.WrittenBy >> Name & 1) == 0) {
      ReadsFrom[Name] |= 1U << Cell.Writer;
      return;
    }
    const bool IsAlias = areAliases(Name, Cell.Writer);
    // Clearing a whole array and then filling part of it through another pointer is no fault.
    if ((!IsAlias && (Cell.ClearedBy >> Name & 1) != 0) || Clobbers.contains({Name, Cell.Writer}))
      return;
    Clobbers[{Name, Cell.Writer}] = describe(Cell, Event, IsAlias);
  }

  Observation describe(const Byte &Cell, const Access &Read, bool IsAlias) const {
    Access Lost = Read;
    Lost.Site = Cell.LostSite;
    Lost.Kind = AccessKind::Write;
    Access Clobber = Lost;
    Clobber.Site = Cell.Site;
    Clobber.Thread = Cell.Thread;
    Clobber.Origin = Cell.Writer;
    Clobber.AddressBasis |= Cell.AddressBasis;
    Clobber.ControlBasis |= Cell.ControlBasis;

    Observation Seen =
        observationAt(IsAlias ? Check::ExternAlias : Check::PartitionOverlap, Clobber);
    Seen.OtherSite = Read.Site;
    Seen.On = unlessUnknown(Seen.On);
    if (!IsAlias && Read.Kind == AccessKind::Read && Read.Transfer == 0)
      Seen.AffectedRead = {Read.Site, State.tallyOf(Read.Thread, Read.Site).Intervals};
    const AccessEvidence Victim = Seen.Facts.First.emplace(evidenceOf(Lost));
    const AccessEvidence Intruder = evidenceOf(Clobber);
    const auto Element = [](const AccessEvidence &Touched) {
      const Partition &Part = Touched.Through;
      return llvm::formatv("'{0}[{1}]'", Part.Name,
                           (Touched.Offset - Part.Start) / static_cast<int64_t>(Part.ElementSize))
          .str();
    };
    Seen.Message = {nameThread(Cell.Thread) + "'s write to " + Element(Intruder), "overwrite",
                    Element(Victim) +
                        (IsAlias ? ", since all dynamic shared arrays start at one address"
                                 : ", which is still in use")};
    Seen.Notes.push_back({userLocation(Victim.Stack), Element(Victim) + " is written here"});
    Seen.Notes.push_back({userLocation(stackOf(Read.Site)), "and read here, after it is lost"});
    for (const Partition *Part : {&Victim.Through, &Intruder.Through})
      Seen.Notes.push_back(
          {Part->Where, llvm::formatv("'{0}' starts at byte {1}", Part->Name, Part->Start)});

    return Seen;
  }

  std::vector<Byte> Bytes;
  uint32_t IsRead = 0;
  std::array<uint32_t, MaxNames>
      ReadsFrom{}; ///< Whose bytes each name reads without ever writing them.
  std::map<std::pair<OriginId, OriginId>, Observation> Clobbers;
};

} // namespace

RulePointer watchOverlaps(const RunState &State, ObservationLog &Log) {
  return std::make_unique<OverlapRule>(State, Log);
}

std::optional<Finding> checkStrictAlias(const std::shared_ptr<const Kernel> &Subject) {
  const SharedVariable *First = nullptr;
  for (const SharedVariable &Variable : Subject->Variables) {
    if (!Variable.IsDynamic)
      continue;
    if (First)
      return Finding{Check::ExternAlias,
                     Variable.Where,
                     llvm::formatv("kernel '{0}' reaches both '{1}' and '{2}', and all dynamic "
                                   "shared arrays start at one address",
                                   Subject->Name, First->Name, Variable.Name),
                     Subject->Name,
                     Variable.Name,
                     {{First->Where, "'" + First->Name + "' is declared here"}}};
    First = &Variable;
  }
  return std::nullopt;
}

} // namespace smem
