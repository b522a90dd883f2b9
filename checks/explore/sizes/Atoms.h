// What the atoms of a size's polynomial stand for, and how such polynomials compare.
#pragma once

#include "checks/explore/sizes/Polynomial.h"
#include "checks/explore/sizes/SizeFormula.h"

namespace llvm {
class Value;
} // namespace llvm

namespace smem {

/// Block dimensions and arguments count as one or more: an empty problem needs no bytes.
class Atoms {
public:
  explicit Atoms(const Evidence &Witness) : Witness(Witness) {}

  Polynomial blockSide(unsigned Axis) { return input(Axis); }
  Polynomial field(size_t Index) { return input(BlockSlots + Index); }
  /// Rounded down. `Dividend` holds no variable.
  Polynomial quotient(const Polynomial &Dividend, int64_t Divisor);
  /// Any other value of the kernel, which may differ from thread to thread and round to round.
  Polynomial variable(const llvm::Value &Number) { return atomFor({.Variable = &Number}); }

  /// The variable that was met last, with its atom; null if there is none.
  std::pair<const llvm::Value *, unsigned> lastVariableIn(const Polynomial &Sum) const;
  /// Whether that is so for every value that the witness's launch admits.
  bool isNonNegative(const Polynomial &Sum);
  /// The one that is never the smaller; empty if neither is.
  std::optional<Polynomial> larger(const Polynomial &Left, const Polynomial &Right);
  /// With the launch's constants put in, and one atom for inputs that it makes equal.
  Polynomial underLaunch(const Polynomial &Sum);
  int64_t atWitness(const Polynomial &Sum) const;
  /// Terms whose sum is no less. Empty if it has no such spelling.
  std::optional<std::vector<SizeTerm>> spell(const Polynomial &Sum) const;

private:
  static constexpr size_t BlockSlots = 3;

  struct Atom {
    size_t Slot = 0; ///< Of an input: the block's sides, and then the kernel's fields.
    Polynomial Dividend;
    int64_t Divisor = 0;
    const llvm::Value *Variable = nullptr;

    bool operator==(const Atom &) const = default;
  };

  Polynomial input(size_t Slot) { return atomFor({.Slot = Slot}); }
  Polynomial atomFor(const Atom &Wanted);
  const HostValue *hostValue(size_t Slot) const;
  SizeInput nameOf(size_t Slot) const;
  int64_t evaluate(const Polynomial &Sum, llvm::function_ref<int64_t(size_t)> ValueOf) const;
  bool hasNoNegativeTerm(const Polynomial &Sum) const;
  Polynomial withoutQuotients(const Polynomial &Sum) const;

  const Evidence &Witness;
  std::vector<Atom> All;
};

} // namespace smem
