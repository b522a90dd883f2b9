// When a clean run counts against a fault that another run showed.
#pragma once

#include "checks/explore/Trials.h"

namespace smem {

/// A sighting, with the trial that it comes from.
struct Claim {
  Claim(Sighting Witness, const Trial &Source, const Dim3 &Block, const Scenario &Values);

  /// Lower for the witness that proves more.
  unsigned doubt() const;

  Sighting Seen;
  const Trial *From;
  Dim3 BlockIndex;
  bool RestsOnGuess = false;
  bool RestsOnInput = false;
};

/// Whether the run has the same fault, perhaps in another guise.
bool shows(const RunRecord &Run, const Sighting &Seen);

bool isRefuted(const Claim &Made, const Trials &Runs, const BlockExpectations &Expected);

} // namespace smem
