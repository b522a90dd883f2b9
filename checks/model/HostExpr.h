// Integer expressions over the values that host code leaves open.
#pragma once

#include "checks/model/HostArithmetic.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <cstdint>
#include <memory>
#include <optional>
#include <set>

namespace smem {

/// A value for each of a launch's unknowns, by index.
using Assignment = llvm::ArrayRef<int64_t>;

/// Immutable and cheap to copy. The default is the constant zero. Builders fold what they can.
class HostExpr {
public:
  HostExpr() = default;
  static HostExpr constant(int64_t Value);
  static HostExpr unknown(unsigned Index);
  static HostExpr unary(HostOp Op, const HostExpr &Operand, NumberType Type = {});
  /// `Type` is that of the operands.
  static HostExpr binary(HostOp Op, const HostExpr &Left, const HostExpr &Right,
                         NumberType Type = {});
  static HostExpr select(const HostExpr &Condition, const HostExpr &Then, const HostExpr &Else);
  static HostExpr min(const HostExpr &Left, const HostExpr &Right, NumberType Type = {});
  static HostExpr max(const HostExpr &Left, const HostExpr &Right, NumberType Type = {});
  static HostExpr both(const HostExpr &Left, const HostExpr &Right);
  static HostExpr either(const HostExpr &Left, const HostExpr &Right);
  /// Any of the operations above.
  static HostExpr apply(HostOp Op, NumberType Type, llvm::ArrayRef<HostExpr> Parts);
  HostExpr isNonzero() const;
  HostExpr isZero() const;
  HostExpr withoutConversions() const;

  std::optional<int64_t> asConstant() const;
  std::optional<unsigned> asUnknown() const;
  /// Empty where the host's arithmetic is undefined, as in a division by zero.
  std::optional<int64_t> evaluate(Assignment Values) const;
  bool holds(Assignment Values) const { return evaluate(Values).value_or(0) != 0; }
  /// Whether the value under `Values` is computed from an unknown. A constant that an unknown
  /// merely selects, as in `n < 1024 ? 32 : 256`, is the program's own choice and is no guess.
  bool isGuess(Assignment Values) const;
  std::set<unsigned> unknowns() const;

  HostOp op() const;
  NumberType type() const;
  llvm::ArrayRef<HostExpr> operands() const;
  /// Whether it can only be zero or one.
  bool isCondition() const;
  /// The number of constants that it selects from; zero if it can be anything else.
  unsigned constantChoices() const;
  /// The number of nodes, with a shared one counted each time. Every walk costs this much.
  unsigned size() const;
  bool contains(const HostExpr &Part) const;
  /// Visits this expression and all below it, outermost first.
  void forEachPart(llvm::function_ref<void(const HostExpr &)> Visit) const;
  /// The same operation on what `Change` makes of each operand.
  HostExpr mapOperands(llvm::function_ref<HostExpr(const HostExpr &)> Change) const;
  HostExpr mapUnknowns(llvm::function_ref<HostExpr(unsigned)> Change) const;

  uint64_t hash() const;
  /// Compares structure, so `a + b` differs from `b + a`.
  bool operator==(const HostExpr &Other) const;

private:
  struct Node;
  static HostExpr make(HostOp Op, NumberType Type, llvm::ArrayRef<HostExpr> Operands);

  std::shared_ptr<const Node> Root; ///< Null for a constant or an unknown.
  int64_t Leaf = 0;                 ///< The constant, or the unknown's index.
  HostOp Op = HostOp::Constant;
};

} // namespace smem
