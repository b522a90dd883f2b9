// PTX's integer and bit instructions, as plain IR. Any of them can feed an address.
#pragma once

#include "checks/kernel/ptx/Operation.h"

namespace smem {

/// Empty if the instruction is not one of them. The carry flag is the last input of `addc` and its
/// kin, and the last output of a `.cc` instruction.
std::optional<Registers> emitIntegerArithmetic(llvm::IRBuilderBase &Builder, const Operation &Op);

/// The instruction that an NVVM intrinsic or a libdevice function stands for, with the same
/// operands; empty if it is none of these.
llvm::StringRef instructionOfIntrinsic(llvm::StringRef Name);

} // namespace smem
