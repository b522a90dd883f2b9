// Compiles the instructions that do not branch.
#pragma once

#include "checks/simulator/compile/SlotMap.h"

namespace smem {

void compileArithmetic(const llvm::Instruction &Inst, SlotMap &Slots, Program &Output);

/// False if the instruction is neither an access to memory nor an effect.
bool compileAccessOrEffect(const llvm::Instruction &Inst, SlotMap &Slots, Program &Output);

/// Stands `Spec` in for the instruction, with its operands from `First` on.
void compileAsEffect(const llvm::Instruction &Inst, EffectSpec Spec, unsigned First, SlotMap &Slots,
                     Program &Output);

} // namespace smem
