// When a clean run counts against a fault that another run showed.
#pragma once

#include "checks/verdict/Case.h"

namespace smem {

/// Whether the trial has the same fault, perhaps at another pair of sites or under another check.
bool shows(const Trial &Made, const Observation &Seen);

/// Whether the trial avoids the fault, and yet exercises the code as much.
bool refutes(const Case &Given, const Trial &Clean);

/// Whether other input or other guesses avoid the fault, and yet exercise the code as much.
Answer isClearedByAnotherTrial(const Case &Given);

/// Whether another way to reach the same launch, with a block or bytes of its own, avoids it.
Answer isClearedByAnotherVariant(const Case &Given);

/// Whether the trial's guesses make the kernel overrun an array, while other guesses do not.
bool overrunsByGuess(const LaunchRecord &Launched, const Trial &Made);
/// For an overrun: the guessed block causes an earlier one, and another block has none at all.
bool followsOverrunByBlock(const Case &Given);

} // namespace smem
