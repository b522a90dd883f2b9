// Wording that the rules and the verdict share.
#pragma once

#include "checks/model/Finding.h"

namespace smem {

/// As in `1 byte` and `4 bytes`.
std::string countOf(uint64_t Count, llvm::StringRef Noun);

/// As in ` ('n * sizeof(float)')`, to follow a number; empty if the formula says no more.
std::string asFormula(uint64_t Number, const std::string &Formula);

/// Adds a note for each call in the user's code that leads to the top of `Stack`.
void noteCalls(const CallStack &Stack, std::vector<Note> &Notes);

} // namespace smem
