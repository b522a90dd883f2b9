#include "checks/link/Guards.h"
#include "checks/link/Path.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

namespace smem {

/// An unknown that equals a larger expression stays, since each use would copy that expression.
static constexpr unsigned MaxReplacementSize = 16;

/// In nodes. A test for a power of two takes two thousand; a search through a table of tilings,
/// which the solver cannot undo, takes more.
static constexpr size_t MaxTotalGuardSize = 3000;
static constexpr unsigned MaxSmallGuardSize = 100;

static void split(const HostExpr &Whole, HostOp Joiner, std::vector<HostExpr> &Parts) {
  if (Whole.op() != Joiner) {
    Parts.push_back(Whole);
    return;
  }
  for (const HostExpr &Part : Whole.operands())
    split(Part, Joiner, Parts);
}

namespace {

/// What equalities among the guards make of unknowns.
class Pins {
public:
  explicit Pins(llvm::ArrayRef<Unknown> Unknowns) : Unknowns(Unknowns) {}

  HostExpr apply(const HostExpr &Expression) const {
    if (Replacements.empty())
      return Expression;
    return Expression.mapUnknowns([&](unsigned Index) {
      const auto Found = Replacements.find(Index);
      return Found == Replacements.end() ? HostExpr::unknown(Index) : Found->second;
    });
  }

  /// Returns whether the guard is now a pin, and so need not be kept.
  bool absorb(const HostExpr &Guard) {
    const llvm::ArrayRef<HostExpr> Sides = Guard.operands();
    if (Guard.op() == HostOp::Equal && Guard.type().Kind != NumberType::Real)
      return pin(Sides[0], Sides[1]) || pin(Sides[1], Sides[0]);
    if (Guard.op() != HostOp::NotEqual || Sides[1].asConstant() != 0)
      return false;
    const std::optional<unsigned> Flag = Sides[0].asUnknown();
    return Flag && Unknowns[*Flag].Min == 0 && Unknowns[*Flag].Max == 1 &&
           pin(Sides[0], HostExpr::constant(1));
  }

private:
  bool pin(const HostExpr &Side, const HostExpr &Replacement) {
    const std::optional<unsigned> Index = Side.asUnknown();
    if (!Index || Replacement.contains(Side) || Replacement.size() > MaxReplacementSize)
      return false;
    // A range that is narrower than an `int` is knowledge that a replacement would lose.
    const Unknown &Range = Unknowns[*Index];
    const std::optional<int64_t> Known = Replacement.asConstant();
    if (!Range.ByGpu.empty())
      return false; // It says which GPU this is, and so what the other properties are.
    if (Range.Max < INT32_MAX && !(Known && Range.Min <= *Known && *Known <= Range.Max))
      return false;
    Replacements[*Index] = Replacement;
    for (auto &[Earlier, Expression] : Replacements)
      Expression = apply(Expression);
    return true;
  }

  llvm::ArrayRef<Unknown> Unknowns;
  llvm::DenseMap<unsigned, HostExpr> Replacements;
};

} // namespace

/// After `n == 64 || n == 128`, the value of `n` is one that the program chose.
static void selectAmongAlternatives(Launch &Source, const HostExpr &Guard) {
  std::vector<HostExpr> Cases;
  split(Guard, HostOp::Or, Cases);
  if (!llvm::all_of(Cases, [&](const HostExpr &Case) {
        return Case.op() == HostOp::Equal && Case.operands()[1].asConstant() &&
               Case.operands()[0].asUnknown() && Case.operands()[0] == Cases[0].operands()[0];
      }))
    return;
  const HostExpr Subject = Cases[0].operands()[0];
  HostExpr Chosen = Cases.back().operands()[1];
  for (const HostExpr &Case : llvm::reverse(llvm::drop_end(Cases)))
    Chosen = HostExpr::select(Case, Case.operands()[1], Chosen);
  forEachValue(Source, [&](HostExpr &Part) {
    if (Part.constantChoices() == 0)
      Part = Part.mapUnknowns([&](unsigned Index) {
        return Subject.asUnknown() == Index ? Chosen : HostExpr::unknown(Index);
      });
  });
}

static void noteTestOfDevice(Launch &Source, const HostExpr &Guard) {
  const HostExpr OnTarget = Guard.mapUnknowns([&](unsigned Index) {
    const Unknown &Tested = Source.Unknowns[Index];
    Source.MayTestDevice |= Tested.IsDeviceProperty;
    return Tested.OnTarget ? HostExpr::constant(*Tested.OnTarget) : HostExpr::unknown(Index);
  });
  Source.ForOtherTarget |= OnTarget.asConstant() == 0;
}

/// Takes the pins out of the guards. One pin can turn another guard into a pin.
static Pins extractPins(std::vector<HostExpr> &Guards, llvm::ArrayRef<Unknown> Unknowns) {
  Pins Found(Unknowns);
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (const HostExpr &Whole : std::exchange(Guards, {})) {
      std::vector<HostExpr> Parts;
      split(Found.apply(Whole), HostOp::And, Parts);
      for (const HostExpr &Part : Parts) {
        if (Found.absorb(Found.apply(Part)))
          Changed = true;
        else
          Guards.push_back(Part);
      }
    }
  }
  return Found;
}

bool applyGuards(Launch &Source) {
  for (const HostExpr &Guard : Source.Guards)
    noteTestOfDevice(Source, Guard);
  const Pins Pinned = extractPins(Source.Guards, Source.Unknowns);
  // Each guard is simplified by those before it, and equalities and short tests settle the most.
  std::multimap<unsigned, HostExpr> Ordered;
  for (const HostExpr &Guard : Source.Guards)
    Ordered.emplace(Guard.op() == HostOp::Equal ? 0 : Guard.size(), Guard);
  Path Known;
  for (const HostExpr &Guard : llvm::make_second_range(Ordered)) {
    const HostExpr Simpler = Known.simplify(Guard);
    if (Simpler.asConstant() == 0)
      return false;
    Known.assume(Simpler);
  }
  Source.Guards = Known.conditions();
  forEachValue(Source, [&](HostExpr &Part) { Part = Known.simplify(Pinned.apply(Part)); });
  for (const HostExpr &Guard : Source.Guards)
    if (Guard.op() == HostOp::Or)
      selectAmongAlternatives(Source, Guard);
  return true;
}

/// Maps the tests that `Guard` joins with "and" and "or".
static HostExpr mapTests(const HostExpr &Guard,
                         llvm::function_ref<HostExpr(const HostExpr &)> Change) {
  if (Guard.op() != HostOp::And && Guard.op() != HostOp::Or)
    return Change(Guard);
  return Guard.mapOperands([&](const HostExpr &Part) { return mapTests(Part, Change); });
}

void dropUnrelatedGuards(Launch &Source) {
  std::set<unsigned> Related;
  forEachValue(Source, [&](const HostExpr &Part) { Related.merge(Part.unknowns()); });
  std::vector<std::set<unsigned>> Mentions;
  for (const HostExpr &Guard : Source.Guards)
    mapTests(Guard, [&](const HostExpr &Test) {
      Mentions.push_back(Test.unknowns());
      return Test;
    });
  // A test of the device says which GPUs get here.
  for (const std::set<unsigned> &Mentioned : Mentions)
    llvm::copy_if(Mentioned, std::inserter(Related, Related.end()),
                  [&](unsigned Index) { return !Source.Unknowns[Index].ByGpu.empty(); });
  const auto IsRelated = [&](const std::set<unsigned> &Mentioned) {
    return llvm::any_of(Mentioned, [&](unsigned Index) { return Related.contains(Index); });
  };
  for (size_t Before = 0; Before != Related.size();) {
    Before = Related.size();
    for (const std::set<unsigned> &Mentioned : Mentions)
      if (IsRelated(Mentioned))
        Related.insert(Mentioned.begin(), Mentioned.end());
  }
  Source.MayTestDevice |= !llvm::all_of(Mentions, IsRelated);
  size_t Next = 0;
  for (const HostExpr &Guard : std::exchange(Source.Guards, {})) {
    const HostExpr Kept = mapTests(Guard, [&](const HostExpr &Test) {
      return IsRelated(Mentions[Next++]) ? Test : HostExpr::constant(1);
    });
    if (!Kept.asConstant())
      split(Kept, HostOp::And, Source.Guards);
  }
}

void dropUnwieldyGuards(Launch &Source) {
  size_t Total = 0;
  for (const HostExpr &Guard : Source.Guards)
    Total += Guard.size();
  if (Total <= MaxTotalGuardSize)
    return;
  llvm::erase_if(Source.Guards,
                 [](const HostExpr &Guard) { return Guard.size() > MaxSmallGuardSize; });
  Source.Incomplete = true;
  dropUnrelatedGuards(Source);
}

} // namespace smem
