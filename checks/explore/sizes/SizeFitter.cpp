#include "checks/explore/sizes/SizeFitter.h"
#include "checks/explore/sizes/SparseFit.h"
#include "checks/explore/values/Assignments.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <random>

namespace smem {

// Each probe is a run of the kernel. These keep one formula to some 70 runs, and leave several
// times more samples than a formula has terms, so that a fit by chance is unlikely.
constexpr size_t MaxGroups = 16;
constexpr size_t MaxRelevantGroups = 4;
constexpr unsigned ReachableSamples = 6;
constexpr unsigned MixedSamples = 10;
constexpr size_t MaxTerms = 4;
// Every subset of the forms is tried, so with many forms the longest formulas are left out.
constexpr size_t MaxFormsForLongest = 30;

constexpr size_t BlockSlots = 3;

static int64_t slotValue(const ConcreteLaunch &Values, size_t Slot) {
  return Slot < BlockSlots ? Values.Block[Slot] : Values.Fields[Slot - BlockSlots].Bits;
}

static void setSlots(ConcreteLaunch &Values, llvm::ArrayRef<size_t> Slots, int64_t Value) {
  for (const size_t Slot : Slots) {
    if (Slot < BlockSlots)
      Values.Block[Slot] = static_cast<uint32_t>(Value);
    else
      Values.Fields[Slot - BlockSlots].Bits = Value;
  }
}

/// What the host gives for a slot; null if it gives nothing.
static const HostValue *hostValue(const Evidence &Witness, size_t Slot) {
  if (!Witness.Source || Witness.Source->Site.empty())
    return nullptr;
  if (Slot < BlockSlots)
    return &Witness.Source->Block[Slot];
  const ParameterField &Field = Witness.Subject->Fields[Slot - BlockSlots];
  for (const Argument &Passed : Witness.Source->Arguments)
    if (Passed.Parameter == Field.Parameter && Passed.Offset == Field.Offset)
      return &Passed.Given;
  return nullptr;
}

const Footprint::Extent *findExtent(const Footprint &Touched, const Partition &Through) {
  const auto Found = llvm::find_if(Touched.Extents, [&](const Footprint::Extent &Extent) {
    return Extent.Through.Name == Through.Name && Extent.Through.Where == Through.Where;
  });
  return Found == Touched.Extents.end() ? nullptr : &*Found;
}

SizeFitter::SizeFitter(const Evidence &Witness)
    : Witness(Witness), Probe(Witness.Subject), Base(Probe.measure(Witness.Values)) {
  if (!Base)
    return;
  Reachable.push_back({Witness.Values, *Base});
  if (!Witness.Source || Witness.Source->Site.empty())
    return;
  for (const auto &Unknowns : chooseAssignments(*Witness.Source, {}, ReachableSamples)) {
    ConcreteLaunch Values = Witness.Values;
    for (size_t Slot = 0; Slot < BlockSlots + Values.Fields.size(); ++Slot)
      if (const HostValue *Given = hostValue(Witness, Slot))
        setSlots(Values, Slot, Given->Value.evaluate(Unknowns).value_or(slotValue(Values, Slot)));
    run(Values, Reachable);
  }
}

void SizeFitter::run(const ConcreteLaunch &Values, std::vector<Sample> &Into) const {
  const uint64_t Threads = volume(Values.Block);
  if (Threads == 0 || Threads > Witness.Subject->MaxThreads.value_or(MaxBlockThreads) ||
      llvm::any_of(Into, [&](const Sample &Done) { return Done.Values == Values; }))
    return;
  if (std::optional<Footprint> Touched = Probe.measure(Values))
    Into.push_back({Values, std::move(*Touched)});
}

std::vector<SizeFitter::Group> SizeFitter::groupInputs(Grouping Rule) const {
  std::vector<Group> Groups;
  for (size_t Slot = 0; Slot < BlockSlots + Witness.Values.Fields.size(); ++Slot) {
    const bool IsBlock = Slot < BlockSlots;
    const ParameterField *Field = IsBlock ? nullptr : &Witness.Subject->Fields[Slot - BlockSlots];
    const HostValue *Given = hostValue(Witness, Slot);
    const int64_t Value = slotValue(Witness.Values, Slot);
    const bool IsFixed = Given && llvm::all_of(Reachable, [&](const Sample &Run) {
                           return slotValue(Run.Values, Slot) == Value;
                         });
    const bool UnusedDimension = IsBlock && Value == 1 && (IsFixed || !Given);
    if (UnusedDimension || Value < 1 || Value > INT32_MAX / 4 ||
        (Field && Field->Kind != ScalarKind::Integer))
      continue;

    const std::string Dimension = IsBlock ? std::string("blockDim.") + "xyz"[Slot] : "";
    const SizeInput Name{Field ? Field->Name : Dimension, Given ? Given->Spelling : "", Dimension};
    const auto Same = llvm::find_if(Groups, [&](const Group &Other) {
      const bool AlwaysEqual = llvm::all_of(Reachable, [&](const Sample &Run) {
        return slotValue(Run.Values, Slot) == slotValue(Run.Values, Other.Slots.front());
      });
      return AlwaysEqual && Rule != Grouping::None &&
             (Rule == Grouping::ByValue || (Given && !IsFixed) ||
              (!Name.OnHost.empty() && Name.OnHost == Other.Name.OnHost));
    });
    if (Same == Groups.end()) {
      if (Groups.size() < MaxGroups)
        Groups.push_back({Name, {Slot}, IsFixed});
      continue;
    }
    // A kernel that needs the two to be equal means its parameter.
    if (Field && Same->Name.InKernel == Same->Name.AsBlock)
      Same->Name.InKernel = Field->Name;
    Same->Slots.push_back(Slot);
  }
  return Groups;
}

static bool sameExtents(const Footprint &A, const Footprint &B) {
  return std::ranges::equal(A.Extents, B.Extents, [](const auto &X, const auto &Y) {
    return X.Through.Start == Y.Through.Start && X.End == Y.End;
  });
}

const SizeFitter::Survey &SizeFitter::survey(Grouping Rule) {
  std::vector<Group> Groups = groupInputs(Rule);
  // Each rule joins all that the one before it does, so equal counts mean equal groups.
  for (const Survey &Done : llvm::make_second_range(Surveys))
    if (Done.Groups.size() == Groups.size())
      return Done;
  Survey &Runs = Surveys[Rule] = {std::move(Groups)};
  std::vector<const Group *> Moving;
  for (const Group &Inputs : Runs.Groups) {
    std::vector<Sample> &Alone = Runs.Alone.emplace_back();
    const int64_t Value = slotValue(Witness.Values, Inputs.Slots.front());
    for (const int64_t Other : {2 * Value, (Value + 1) / 2}) {
      ConcreteLaunch Values = Witness.Values;
      setSlots(Values, Inputs.Slots, Other);
      run(Values, Alone);
    }
    if (llvm::all_of(Alone, [&](const Sample &Run) { return sameExtents(Run.Touched, *Base); }))
      continue;
    Moving.push_back(&Inputs);
    llvm::append_range(Runs.Round, Alone);
  }

  std::minstd_rand Random; // NOLINT(bugprone-random-generator-seed): reports must repeat
  for (unsigned Index = 0; Index < 2 * MixedSamples && !Moving.empty(); ++Index) {
    const bool IsOdd = Index >= MixedSamples;
    ConcreteLaunch Values = Witness.Values;
    for (const Group *Inputs : Moving) {
      const int64_t Value = slotValue(Values, Inputs->Slots.front());
      const int64_t Scaled = llvm::divideCeilSigned(Value << (Random() % 4), int64_t{4});
      const int64_t Jitter = IsOdd ? static_cast<int64_t>(Random() % (Value < 32 ? 5 : 37)) : 0;
      setSlots(Values, Inputs->Slots, Scaled + Jitter);
    }
    run(Values, IsOdd ? Runs.Odd : Runs.Round);
  }
  return Runs;
}

std::vector<const SizeFitter::Group *> SizeFitter::relevantGroups(const Survey &Runs,
                                                                  Quantity Measure) const {
  std::vector<const Group *> Relevant;
  for (const auto &[Inputs, Alone] : llvm::zip(Runs.Groups, Runs.Alone))
    if (llvm::any_of(Alone, [&](const Sample &Run) {
          return Measure(Run.Touched) && Measure(Run.Touched) != Measure(*Base);
        }))
      Relevant.push_back(&Inputs);
  return Relevant;
}

namespace {
/// A term with no factor yet. `Members` are indices of groups.
struct Form {
  std::vector<size_t> Members;
  int64_t Divisor = 1;
};
} // namespace

/// Products come first, so that one sample of 16 by 16 is read as `x * y` and not as `16 * x`.
static std::vector<Form> formsOver(size_t Groups) {

  std::vector<Form> Products;
  std::vector<Form> Squares;
  std::vector<Form> Plain;
  std::vector<Form> Rounded;
  for (size_t A = 0; A < Groups; ++A) {
    Plain.push_back({{A}});
    for (int64_t Divisor = WarpSize; Divisor > 1; Divisor /= 2)
      Rounded.push_back({{A}, Divisor});
    for (size_t B = A; B < Groups; ++B) {
      (A == B ? Squares : Products).push_back({{A, B}});
      Rounded.push_back({{A, B}, WarpSize});
      for (size_t C = B + 1; C < Groups && A != B; ++C)
        Products.push_back({{A, B, C}});
    }
  }
  llvm::append_range(Products, Squares);
  llvm::append_range(Products, Plain);
  Products.emplace_back();
  llvm::append_range(Products, Rounded);
  return Products;
}

std::optional<std::vector<SizeTerm>> SizeFitter::fitOn(llvm::ArrayRef<const Group *> Groups,
                                                       llvm::ArrayRef<Sample> Samples,
                                                       Quantity Measure) {
  if (Groups.size() > MaxRelevantGroups)
    return std::nullopt;
  const std::vector<Form> Forms = formsOver(Groups.size());
  std::vector<std::vector<int64_t>> Columns(Forms.size());
  std::vector<int64_t> Target;
  for (const Sample &Run : Samples) {
    const std::optional<int64_t> Size = Measure(Run.Touched);
    if (!Size)
      continue;
    Target.push_back(*Size);
    for (auto [Shape, Column] : llvm::zip(Forms, Columns)) {
      uint64_t Product = 1;
      for (const size_t Member : Shape.Members)
        Product = llvm::SaturatingMultiply<uint64_t>(
            Product, slotValue(Run.Values, Groups[Member]->Slots.front()));
      Column.push_back(llvm::divideCeilSigned(
          static_cast<int64_t>(std::min<uint64_t>(Product, INT32_MAX)), Shape.Divisor));
    }
  }
  const size_t Longest = Forms.size() > MaxFormsForLongest ? MaxTerms - 1 : MaxTerms;
  const auto Fit = fitSparse(Columns, Target, std::clamp<size_t>(Target.size() / 2, 1, Longest));
  if (!Fit)
    return std::nullopt;

  std::vector<SizeTerm> Terms;
  int64_t Constant = 0;
  for (const FitTerm &Found : *Fit) {
    SizeTerm Term{Found.Factor, {}, Forms[Found.Column].Divisor};
    for (const size_t Member : Forms[Found.Column].Members)
      Term.Inputs.push_back(Groups[Member]->Name);
    Constant += Term.Inputs.empty() ? Term.Factor : 0;
    // Leaving out what is subtracted errs on the safe side, and cannot wrap round.
    if (Term.Factor > 0)
      Terms.push_back(Term);
    else if (!Term.Inputs.empty())
      return std::nullopt;
  }
  // `tile[y * 16 + x]` fits `16 * y + x - 16`, which nobody would write for a fixed block.
  const bool Contrived = Fit->size() > 1 && (Constant < -1 || 2 * Constant > Target.front()) &&
                         llvm::all_of(Groups, [](const Group *G) { return G->IsFixed; });
  return Terms.empty() || Contrived ? std::nullopt : std::optional(Terms);
}

/// Tries for a law of the kernel first, and settles for one that holds for this launch.
std::optional<std::vector<SizeTerm>> SizeFitter::fit(Quantity Measure, Grouping From) {
  if (!Base || !Measure(*Base))
    return std::nullopt;
  for (const Grouping Rule : {Grouping::None, Grouping::ByExpression, Grouping::ByValue}) {
    if (Rule < From)
      continue;
    const Survey &Runs = survey(Rule);
    const std::vector<const Group *> Groups = relevantGroups(Runs, Measure);
    if (Groups.empty() && Base->RestsOnData)
      return std::nullopt;
    std::vector<Sample> Samples = Reachable;
    llvm::append_range(Samples, Runs.Round);
    llvm::append_range(Samples, Runs.Odd);
    for (const size_t LeftOut : {size_t{0}, Runs.Odd.size()})
      if (auto Terms = fitOn(Groups, llvm::ArrayRef(Samples).drop_back(LeftOut), Measure))
        return Terms;
  }
  if (Base->RestsOnData)
    return std::nullopt;
  std::vector<const Group *> Groups = relevantGroups(survey(Grouping::ByExpression), Measure);
  std::ranges::sort(Groups, {}, [&](const Group *Inputs) {
    return std::pair(-slotValue(Witness.Values, Inputs->Slots.front()), Inputs->Slots.front());
  });
  return fitOn(Groups, Reachable, Measure);
}

/// `Bytes` in whole elements of `Through`.
std::optional<SizeFormula> SizeFitter::fitBytes(const Partition &Through, Quantity Bytes,
                                                Grouping From) {
  const auto Unit = static_cast<int64_t>(Through.ElementSize);
  const auto Terms = fit(
      [&](const Footprint &Touched) -> std::optional<int64_t> {
        const std::optional<int64_t> Size = Bytes(Touched);
        return Size ? std::optional(llvm::divideCeilSigned(*Size, Unit)) : std::nullopt;
      },
      From);
  if (!Terms)
    return std::nullopt;
  return SizeFormula{*Terms, Unit == 1 ? "" : Through.ElementType};
}

std::optional<SizeFormula> SizeFitter::elementsOf(const Partition &Through) {
  return fitBytes(
      Through,
      [&](const Footprint &Touched) -> std::optional<int64_t> {
        const Footprint::Extent *Extent = findExtent(Touched, Through);
        return Extent ? std::optional(Extent->End - Extent->Through.Start) : std::nullopt;
      },
      Grouping::None);
}

std::vector<SizeFormula> SizeFitter::dynamicBytes() {
  if (!Base)
    return {};
  std::map<int64_t, const Footprint::Extent *> ByStart;
  for (const Footprint::Extent &Extent : Base->Extents) {
    if (!Witness.Subject->Variables[Extent.Through.Variable].IsDynamic)
      continue;
    const Footprint::Extent *&Longest = ByStart[Extent.Through.Start];
    Longest = Longest && Longest->End >= Extent.End ? Longest : &Extent;
  }
  if (ByStart.empty())
    return {};

  // Each partition is charged with the bytes up to the next one's start.
  const auto Span = [&](const Partition &Unit, const Partition *From, const Partition *To) {
    return fitBytes(
        Unit,
        [&](const Footprint &Touched) -> std::optional<int64_t> {
          const Footprint::Extent *Low = From ? findExtent(Touched, *From) : nullptr;
          const Footprint::Extent *High = To ? findExtent(Touched, *To) : nullptr;
          if ((From && !Low) || (To && !High))
            return std::nullopt;
          return (High ? High->Through.Start : static_cast<int64_t>(Touched.DynamicBytes)) -
                 (Low ? Low->Through.Start : 0);
        },
        Grouping::ByExpression);
  };
  std::vector<SizeFormula> Parts;
  for (auto It = ByStart.begin(); It != ByStart.end(); ++It) {
    const Partition &Own = It->second->Through;
    const auto Next = std::next(It);
    if (const auto Part = Span(Own, It == ByStart.begin() ? nullptr : &Own,
                               Next == ByStart.end() ? nullptr : &Next->second->Through))
      Parts.push_back(*Part);
  }
  if (Parts.size() == ByStart.size())
    return Parts;
  const auto Whole = Span(ByStart.begin()->second->Through, nullptr, nullptr);
  return Whole ? std::vector{*Whole} : std::vector<SizeFormula>();
}

} // namespace smem
