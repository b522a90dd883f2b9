// What repeating the witness's run with other settings tells of an observation.
#pragma once

#include "checks/verdict/Case.h"

namespace smem {

/// Whether skipped rounds may be all that caused the observation.
bool mayComeFromSkipping(const Case &Given);
/// Whether the same run has ended with no round skipped, so that its observations count instead.
Answer wasRunInFull(const Case &Given);

enum class GarbageEffect : uint8_t { ChangesOutput, None, Unknown };
/// What other garbage in the unwritten bytes does to the kernel's output.
std::variant<GarbageEffect, Request> effectOfGarbage(const Case &Given);

/// Whether the read that the fault affects gives a value that reaches no store and no branch.
Answer isReadDiscarded(const Case &Given);
/// The read may be discarded, and no replay has followed it.
bool isReadUnfollowed(const Case &Given);

} // namespace smem
