// Judges what the runs under one launch prove.
#pragma once

#include "checks/explore/Trials.h"

namespace smem {

struct Fault {
  Sighting Seen;
  Scenario Witness;
  Dim3 BlockIndex{};
  bool IsPossible = false; ///< It rests on a guess that another scenario or input may not bear out.
  bool RestsOnInput = false;
};

constexpr bool isRace(Check Id) {
  return Id == Check::MissingSync || Id == Check::WarpSync || Id == Check::WriteRace ||
         Id == Check::AsyncWait;
}

/// Whether another launch or instantiation has already proved the fault.
using KnownFault = llvm::function_ref<bool(const Sighting &)>;

/// Makes more runs, for up to `Budget` steps, to refute what rests on a guess or on made-up input.
std::vector<Fault> judge(Trials &Runs, const BlockExpectations &Expected, uint64_t Budget,
                         bool WantsPossible, KnownFault IsKnown);

} // namespace smem
