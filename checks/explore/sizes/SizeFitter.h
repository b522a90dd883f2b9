// Finds the formula of a size by running the kernel at other values than the witness's.
#pragma once

#include "checks/explore/sizes/Footprint.h"
#include "checks/explore/sizes/SizeFormula.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace smem {

/// The part of `Touched` that was reached through `Through`, or null.
const Footprint::Extent *findExtent(const Footprint &Touched, const Partition &Through);

class SizeFitter {
public:
  explicit SizeFitter(const Evidence &Witness);

  /// At the witness's own values.
  const std::optional<Footprint> &footprint() const { return Base; }
  /// How many of its elements `Through` needs.
  std::optional<SizeFormula> elementsOf(const Partition &Through);
  /// One formula for each partition of the dynamic segment; none if any does not fit.
  std::vector<SizeFormula> dynamicBytes();

private:
  using Quantity = llvm::function_ref<std::optional<int64_t>(const Footprint &)>;

  /// Which inputs move together: none, those that the host keeps equal, or all that are equal.
  enum class Grouping : uint8_t { None, ByExpression, ByValue };
  /// Inputs that move together. Slots 0 to 2 are the block, and the kernel's fields follow.
  struct Group {
    SizeInput Name;
    std::vector<size_t> Slots;
    bool IsFixed = false; ///< The launch gives it one value only.
  };
  struct Sample {
    ConcreteLaunch Values;
    Footprint Touched;
  };
  /// The runs made under one way of grouping the inputs.
  struct Survey {
    std::vector<Group> Groups;
    std::vector<std::vector<Sample>> Alone; ///< For each group, runs in which only it moved.
    std::vector<Sample> Round;              ///< Halves and doubles of the witness's values.
    std::vector<Sample> Odd;
  };

  std::vector<Group> groupInputs(Grouping Rule) const;
  const Survey &survey(Grouping Rule);
  void run(const ConcreteLaunch &Values, std::vector<Sample> &Into) const;
  std::vector<const Group *> relevantGroups(const Survey &Runs, Quantity Measure) const;
  static std::optional<std::vector<SizeTerm>>
  fitOn(llvm::ArrayRef<const Group *> Groups, llvm::ArrayRef<Sample> Samples, Quantity Measure);
  std::optional<std::vector<SizeTerm>> fit(Quantity Measure, Grouping From);
  std::optional<SizeFormula> fitBytes(const Partition &Through, Quantity Bytes, Grouping From);

  const Evidence &Witness;
  FootprintProbe Probe;
  std::optional<Footprint> Base;
  std::vector<Sample> Reachable; ///< The witness, then other values that the host can give.
  std::map<Grouping, Survey> Surveys;
};

} // namespace smem
