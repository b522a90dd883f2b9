// Reduces the path to a launch to the guards that still say something about its values.
#pragma once

#include "checks/model/Launch.h"

namespace smem {

/// Puts what the guards settle into the values. Returns false if they contradict each other.
bool applyGuards(Launch &Source);

/// Keeps the tests that share an unknown with a value, or with a test that is kept. The others are
/// taken to hold.
void dropUnrelatedGuards(Launch &Source);

/// Where the guards are too large to be solved, keeps the small ones and marks the launch.
void dropUnwieldyGuards(Launch &Source);

} // namespace smem
