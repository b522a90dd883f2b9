// The few conditions that a kernel may be taken to assume, and those of them that fit the runs.
#pragma once

#include "checks/model/Launch.h"

namespace smem {

/// An argument, or a side of the block, that the launch leaves open.
struct Quantity {
  std::string Name;
  HostExpr Value;
  bool IsWrittenAtLaunch = false; ///< `Name` is code that means it there.
  bool IsOfBlock = false;
};

std::vector<Quantity> quantitiesOf(const Kernel &Subject, const Launch &Source);

/// In the order of preference.
enum class Relation : uint8_t {
  AtMost,
  MultipleOf,
  PowerOfTwo,
  AtLeast,
  AtMostOther,
  EqualToOther,
  EqualTo
};

struct Clause {
  Relation Kind = Relation::AtMost;
  const Quantity *Of = nullptr;
  int64_t Constant = 0;
  const Quantity *Other = nullptr;

  HostExpr holds() const;
  std::string spell() const;
  bool operator==(const Clause &) const = default;
};

/// All of its clauses.
using Assumption = llvm::SmallVector<Clause, 2>;

HostExpr holds(const Assumption &Assumed);
std::string spell(const Assumption &Assumed);

using Assignments = std::vector<std::vector<int64_t>>;

Assignments admittedBy(const HostExpr &Condition, Assignments All);

/// Those that exclude all faulty values and admit some clean ones, the weakest first.
std::vector<Assumption> assumptionsBetween(const Assignments &Faulty, const Assignments &Clean,
                                           llvm::ArrayRef<Quantity> Quantities,
                                           llvm::ArrayRef<int64_t> Hints);

} // namespace smem
