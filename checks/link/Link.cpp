#include "checks/link/Link.h"
#include "checks/link/Distil.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

namespace smem {

/// Each way is simulated, so more than these would thin out the runs of all.
static constexpr size_t MaxWays = 8;
static constexpr size_t MaxWaysBesideOpen = 4;
/// Bounds the work where each caller has many of its own.
static constexpr size_t MaxCompositions = 200;
/// Callers cost a parse each, and pay where they form a chain, as from a binding to a launcher.
static constexpr size_t MaxFilesFollowed = 2;

static const HostExpr *valueAt(const Route &Call, const Port &Wanted) {
  for (const auto [Where, Passed] : llvm::zip_equal(Call.Ports, Call.Written.Arguments))
    if (Where == Wanted)
      return &Passed.Given.Value;
  return nullptr;
}

static std::optional<Port> beforeForwarding(const Route &Call, const Port &Inner) {
  for (const Forwarding &Object : Call.Forwarded)
    if (Object.To == Inner.Operand)
      return Port{Object.From, Inner.Part};
  return std::nullopt;
}

Route composed(const Route &Inner, const Route &Call) {
  std::vector<Unknown> Table = Call.Written.Unknowns;
  std::vector<HostExpr> Replacements;
  for (Unknown Open : Inner.Written.Unknowns) {
    if (const HostExpr *Given = Open.Received ? valueAt(Call, *Open.Received) : nullptr) {
      Replacements.push_back(*Given);
      for (const unsigned Index : Given->unknowns())
        Table[Index].IsTested |= Open.IsTested;
      // Messages and fixes stand at the launch, and so use the names that it has.
      if (const std::optional<unsigned> Index = Given->withoutConversions().asUnknown())
        Table[*Index].Name = Open.Name;
      continue;
    }
    if (Open.Received)
      Open.Received = beforeForwarding(Call, *Open.Received);
    Replacements.push_back(HostExpr::unknown(Table.size()));
    Table.push_back(std::move(Open));
  }
  Route Whole = Inner;
  // A guard that was missed may be what keeps the values of further callers from this call.
  Whole.Entry = Call.Missed == Doubt::None ? Call.Entry : Symbol();
  Whole.HasUnknownCallers = Call.HasUnknownCallers;
  const auto Substitute = [&](HostExpr &Part) {
    Part = Part.mapUnknowns([&](unsigned Index) { return Replacements[Index]; });
  };
  forEachValue(Whole.Written, Substitute);
  llvm::for_each(Whole.Written.Guards, Substitute);
  llvm::append_range(Whole.Written.Guards, Call.Written.Guards);
  Whole.Written.OutsideCalls.push_back(userLocation(Call.Written.Site));
  takeUnknowns(Whole.Written, Table);
  return Whole;
}

/// The grid does not count, since hardly a fault depends on it.
static size_t constantsIn(const Launch &Source) {
  const auto IsConstant = [](const HostValue &Part) { return Part.Value.asConstant().has_value(); };
  return llvm::count_if(Source.Block, IsConstant) + (IsConstant(Source.DynamicBytes) ? 1 : 0) +
         llvm::count_if(Source.Arguments,
                        [&](const Argument &Passed) { return IsConstant(Passed.Given); });
}

namespace {

struct Way {
  Route Whole;
  uint64_t Hash = 0; ///< Of the launch that it comes to.
  size_t Constants = 0;
};

class Expander {
public:
  explicit Expander(UseFinder UsesOf) : UsesOf(UsesOf) {}

  /// Empty if the route is never taken.
  std::vector<Way> expand(const Route &Inner) {
    std::optional<Launch> Simple = simplified(Inner.Written);
    if (!Simple)
      return {};
    const Way Open{Inner, hashWithGuards(*Simple), constantsIn(*Simple)};
    // The name of a virtual function, such as `forward`, is in many files that would all be parsed.
    if (Inner.Entry.Name.empty() ||
        (Inner.HasUnknownCallers && !Inner.Written.OutsideCalls.empty()) ||
        Inner.Written.OutsideCalls.size() == MaxOutsideCalls ||
        llvm::none_of(Simple->Unknowns, [](const Unknown &Each) { return Each.Received; }))
      return {Open};

    const OutsideUses &Uses = UsesOf(Inner.Entry);
    bool AreAll = Uses.IsUsedByProject && Uses.Unread.empty() && !Inner.HasUnknownCallers;
    std::vector<Way> Ways;
    llvm::DenseSet<uint64_t> Seen;
    llvm::StringSet<> Files;
    for (const Route &Call : Uses.Seen.Routes)
      Files.insert(Call.Target.File);
    for (const Route &Call : Uses.Seen.Routes) {
      if (Call.Missed == Doubt::Anything || ++Compositions > MaxCompositions) {
        AreAll = false;
        continue;
      }
      Route Whole = composed(Inner, Call);
      if (Files.size() > MaxFilesFollowed)
        Whole.Entry = {};
      for (Way &Longer : expand(Whole))
        if (Seen.insert(Longer.Hash).second)
          Ways.push_back(std::move(Longer));
    }
    // A launch that no caller leads to is still run, as a launcher that nothing calls is.
    if (AreAll && !Seen.contains(Open.Hash) && Ways.size() <= MaxWays &&
        (!Ways.empty() || !Inner.Written.OutsideCalls.empty()))
      return Ways;
    std::erase_if(Ways, [&](const Way &Each) { return Each.Constants <= Open.Constants; });
    Ways.resize(std::min(Ways.size(), MaxWaysBesideOpen));
    Ways.insert(Ways.begin(), Open);
    return Ways;
  }

private:
  UseFinder UsesOf;
  size_t Compositions = 0;
};

} // namespace

std::vector<Route> throughCallers(const Route &Own, UseFinder UsesOf) {
  std::vector<Route> Routes;
  for (Way &Each : Expander(UsesOf).expand(Own))
    Routes.push_back(std::move(Each.Whole));
  return Routes;
}

void addStandingOptIns(Route &Way, llvm::ArrayRef<StandingOptIn> OptIns) {
  // Which of them came last is not known, so the largest counts.
  const StandingOptIn *Largest = nullptr;
  for (const StandingOptIn &Call : OptIns)
    if (Call.Kernel.Mangled == Way.Target.Mangled && Call.Kernel.File != Way.Target.File &&
        (!Largest || Call.Bytes.value_or(INT64_MAX) > Largest->Bytes.value_or(INT64_MAX)))
      Largest = &Call;
  if (!Largest || Way.Written.DynamicBytes.Value.asConstant() == 0)
    return;
  Way.Written.OptIns.insert(Way.Written.OptIns.begin(),
                            {Largest->Bytes ? Way.Target.Mangled : "",
                             {HostExpr::constant(Largest->Bytes.value_or(0))},
                             HostExpr::constant(1),
                             Largest->Where});
}

} // namespace smem
