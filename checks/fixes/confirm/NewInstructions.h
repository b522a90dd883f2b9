// Checks the barriers and atomics that edits have put into a kernel, for every input.
#pragma once

#include "checks/fixes/source/Places.h"
#include "checks/model/Launch.h"

namespace smem {
class KernelCode;
} // namespace smem

namespace smem::fixes {

/// `Code` is lowered from the text of `Edited`. False if only some of the threads that a new
/// barrier waits for may reach it, or if a new atomic may act on a local.
bool areNewInstructionsSafe(const KernelCode &Code, llvm::ArrayRef<Launch> Launches,
                            const Places &Edited, bool EditsHelper);

} // namespace smem::fixes
