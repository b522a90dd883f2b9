// What all threads of one block share under a launch: its shape, its arguments and its memory.
#pragma once

#include "checks/model/Kernel.h"
#include "checks/solver/LaunchTerms.h"

namespace smem {

/// A value of fixed width.
struct Word {
  Term Bits;            ///< Congruent to it.
  bool IsExact = false; ///< `Bits` is its signed value, whatever the interval says.
};

using Axes = std::array<Term, 3>;

class BlockTerms {
public:
  /// With no launch in sight, a block has one row on an axis that is not among `UsedAxes`.
  BlockTerms(TermTable &Table, const Kernel &Subject, const Launch &Source,
             std::array<bool, 3> UsedAxes);

  Term baseOf(const SharedVariable &Variable) const;
  /// Of a buffer in global or local memory. Each index has room of its own.
  Term addressOfBuffer(size_t Index) const;

  TermTable &Table;
  const Kernel &Subject;
  LaunchTerms Host;
  Axes Shape;
  Axes Grid;
  Axes Index;
  Term DynamicBytes;
  std::vector<Word> Fields;
  /// For each field that is no integer and that the launch leaves open, its variable; else null.
  std::vector<Term> Settings;
  std::vector<Term> Bases; ///< The variables that place the shared variables.
  std::vector<Term> Facts;
  /// What runs take for granted, and no proof rests on: a size is not negative, an enumeration is
  /// one of its names, and a pointer that the host does not test is not null.
  std::vector<Term> Conventions;

private:
  Term bounded(Term Value, int64_t Most);
  Word fieldOf(const ParameterField &Field, const Launch &Source);
};

} // namespace smem
