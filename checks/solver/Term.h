// Terms over the integers, each with the interval that it lies in.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DynamicAPInt.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <deque>
#include <optional>
#include <unordered_map>

namespace smem {

using Number = llvm::DynamicAPInt;

Number powerOfTwo(unsigned Exponent);

struct Interval {
  Number Min;
  Number Max;

  static Interval of(int64_t Min, int64_t Max) { return {Number(Min), Number(Max)}; }
  static Interval ofSigned(unsigned Bits) {
    return {-powerOfTwo(Bits - 1), powerOfTwo(Bits - 1) - 1};
  }
  bool contains(const Interval &Other) const { return Min <= Other.Min && Other.Max <= Max; }
  Interval hull(const Interval &Other) const {
    return {std::min(Min, Other.Min), std::max(Max, Other.Max)};
  }
  /// The bits that its values need besides a sign.
  unsigned magnitudeBits() const;
};

enum class TermKind : uint8_t {
  Constant,
  Variable,
  /// (function, fact, arguments...) A value of which two things are known: that equal arguments
  /// give equal values, and the fact, in which the variable `function` stands for the value.
  Application,
  Sum, ///< Of its operands times its coefficients, and a constant.
  Product,
  Quotient, ///< Euclidean, so a remainder is never negative.
  Remainder,
  BitAnd,
  BitOr,
  BitXor,
  Select,
  // These give zero or one. Any term that does so can serve as a condition.
  IsNonNegative,
  IsZero,
  Not,
  And,
};

struct TermNode;
class TermTable;

/// Cheap to copy. Terms that are built alike are one, so `==` compares structure.
class Term {
public:
  Term() = default;
  explicit Term(const TermNode *Node) : Node(Node) {}

  const TermNode *operator->() const { return Node; }
  const TermNode *node() const { return Node; }
  bool isNull() const { return Node == nullptr; }
  bool operator==(const Term &) const = default;

  bool isConstant() const;
  bool is(int64_t Value) const;
  bool isFalse() const { return is(0); }
  bool isTrue() const { return is(1); }
  /// Whether its value may change with any of these variables.
  bool dependsOn(llvm::ArrayRef<Term> Variables) const;

private:
  const TermNode *Node = nullptr;
};

struct TermNode {
  TermKind Kind = TermKind::Constant;
  llvm::SmallVector<Term, 3> Operands;
  llvm::SmallVector<Number, 0> Coefficients;
  Number Constant;
  Interval Range;
  TermTable *Table = nullptr;
  unsigned Id = 0;
  /// The free variables by `Id`, sorted: those that the value depends on, and those of facts too.
  llvm::SmallVector<unsigned, 6> Inputs;
  llvm::SmallVector<unsigned, 6> Mentions;

  bool isLogical() const { return Kind >= TermKind::IsNonNegative; }
  llvm::ArrayRef<Term> arguments() const {
    return llvm::ArrayRef(Operands).drop_front(Kind == TermKind::Application ? 2 : 0);
  }
};

inline bool Term::isConstant() const { return Node->Kind == TermKind::Constant; }
inline bool Term::is(int64_t Value) const { return isConstant() && Node->Constant == Value; }

/// Owns terms. Those of two tables do not mix.
class TermTable {
public:
  TermTable() = default;
  TermTable(const TermTable &) = delete;

  Term constant(const Number &Value);
  Term constant(int64_t Value) { return constant(Number(Value)); }
  /// A new one each time.
  Term variable(const Interval &Range);
  /// With no simplification. `Shape` has its kind, operands, coefficients, constant and range.
  Term intern(TermNode Shape);
  size_t size() const { return Nodes.size(); }

private:
  std::deque<TermNode> Nodes;
  std::unordered_multimap<size_t, const TermNode *> ByHash;
};

/// Replaces variables, and simplifies again. It remembers its results, so keep one for many terms.
class Substitution {
public:
  Substitution() = default;
  Substitution(Term Variable, Term Value) { set(Variable, Value); }

  /// Only before the first term that mentions `Variable`.
  void set(Term Variable, Term Value);
  Term operator()(Term Original);

private:
  llvm::SmallVector<unsigned> Replaced;
  llvm::DenseMap<const TermNode *, Term> Results;
};

/// Whether `Test` holds for the term or for anything that its value is computed from.
bool anyPart(Term Whole, llvm::function_ref<bool(Term)> Test);
/// The parts of a conjunction, or else the condition itself.
inline llvm::ArrayRef<Term> conjunctsOf(const Term &Condition) {
  return Condition->Kind == TermKind::And ? llvm::ArrayRef<Term>(Condition->Operands) : Condition;
}

/// The largest parts of the terms that are neither constant nor depend on `Variables`. Whatever is
/// computed from the terms, for all values of those, is a function of these parts.
llvm::SmallVector<Term> partsWithout(llvm::ArrayRef<Term> Variables, llvm::ArrayRef<Term> Wholes);

} // namespace smem
