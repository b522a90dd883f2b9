// How much room a kernel's partitions need, for every value that its launch admits.
#pragma once

#include "checks/explore/sizes/Footprint.h"
#include "checks/explore/sizes/IndexBounds.h"

namespace smem {

/// A size is derived from the bounds of every index, or is a constant where the launch leaves
/// nothing open. It is never guessed from runs.
class NeededSizes {
public:
  /// `Code` is the witness's kernel.
  NeededSizes(const Evidence &Witness, const std::shared_ptr<const KernelCode> &Code);

  /// At the witness's own values.
  const std::optional<Footprint> &footprint() const { return Touched; }
  /// How many of its elements `Through` needs.
  std::optional<SizeFormula> elementsOf(const Partition &Through);
  /// One formula for each partition of the dynamic segment, or one for all; none if none is known.
  std::vector<SizeFormula> dynamicBytes();

private:
  struct Address {
    const Footprint::Extent *Within = nullptr; ///< Null if the witness touched no such partition.
    Polynomial Start;                          ///< Of that partition, in its variable.
    Polynomial Offset;                         ///< In the variable.
  };
  using Filter = llvm::function_ref<bool(const Address &)>;

  std::optional<Address> trace(const llvm::Value &Pointer);
  /// Of the accesses to one variable's storage that pass `Counts`. With `FromStart`, it is counted
  /// from the start of their partition.
  std::optional<Polynomial> furthestEnd(unsigned Variable, Filter Counts, bool FromStart);
  std::optional<SizeFormula> formulaFor(std::optional<Polynomial> Bytes, const Partition &Unit,
                                        int64_t Measured);
  std::vector<SizeFormula> byPartition(const Polynomial &Total);

  const Evidence &Witness;
  const KernelCode &Code;
  std::optional<Footprint> Touched;
  Atoms Known;
  IndexBounds Bounds;
  std::map<const Footprint::Extent *, Polynomial> Starts;
};

} // namespace smem
