// Changes, at random, one of the things that a test in the kernel depends on.
#pragma once

#include "checks/explore/values/AdmittedValues.h"
#include "checks/explore/values/BlockShapes.h"
#include "checks/model/Ledger.h"
#include <random>

namespace llvm {
class Instruction;
} // namespace llvm

namespace smem {

/// All that a run of one block is given.
struct Candidate {
  Scenario Given;
  Fill Input = Fill::Small;
  Dim3 BlockIndex{0, 0, 0}; ///< One beyond the grid stands for the last.
};

class Mutator {
public:
  /// `Source` has been planned.
  Mutator(const KernelCode &Code, const BlockExpectations &Expected, const Launch &Source,
          unsigned Seed);

  /// `Parent` with a few changes that the launch admits. They may bear on `Test`, or on anything if
  /// that is null.
  Candidate mutate(Candidate Parent, const llvm::Instruction *Test);
  size_t below(size_t Limit) { return Random() % Limit; }
  /// Its own work, in steps of the simulator.
  uint64_t stepsSpent() const { return SlicingSteps + Admitted.stepsOnEvaluation(); }

private:
  /// What can be changed.
  struct Knob {
    enum Kinds : uint8_t { Unknown, Setting, Read, BlockAxis } Kind = Unknown;
    size_t Index = 0; ///< Of the launch's unknown, the kernel's field, the site or the axis.

    auto operator<=>(const Knob &) const = default;
  };

  /// What a test depends on, the nearest first.
  struct Sources {
    std::vector<Knob> Knobs;
    std::vector<int64_t> Constants; ///< That it, or a test near it, compares with.
  };

  const Sources &sourcesOf(const llvm::Instruction *Test);
  std::vector<Knob> knobsAt(const llvm::Instruction &Inst) const;
  int64_t integerLike(int64_t Old, const Candidate &Child, const Sources &Near);
  void changeUnknown(Candidate &Child, size_t Index, const Sources &Near);
  void changeSetting(Candidate &Child, size_t Index);
  void changeRead(Candidate &Child, SiteId Place, const Sources &Near);
  void changeReals(Candidate &Child, const Sources &Near);
  void setRead(Candidate &Child, SiteId Place, const InputChoices &Words) const;
  /// Two draws favour the first.
  template <typename Range> auto earlyOneOf(const Range &All) {
    return All[below(1 + below(All.size()))];
  }
  template <typename Range> auto oneOf(const Range &All) { return All[below(std::size(All))]; }

  const KernelCode &Code;
  const BlockExpectations &Expected;
  const Launch &Source;
  SolverBudget NoSolver;
  AdmittedValues Admitted;
  std::minstd_rand Random;
  std::map<const llvm::Instruction *, Sources> SourcesByTest;
  uint64_t SlicingSteps = 0;
};

} // namespace smem
