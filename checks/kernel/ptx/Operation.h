// One PTX instruction or NVVM intrinsic, in the form that the instruction table reads.
#pragma once

#include "checks/kernel/Effect.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/IRBuilder.h"

namespace smem {

/// Every value is an `i64` that holds a register's bits.
using Registers = llvm::SmallVector<llvm::Value *, 4>;

struct Operation {
  /// The name, cut at `.`, `_` and `::`, so that both spellings give the same words.
  llvm::SmallVector<llvm::StringRef, 8> Words;
  llvm::SmallVector<Registers, 4> Inputs; ///< A vector operand has several registers.
  unsigned Outputs = 0;
  bool IsIntrinsic = false;
  uint32_t Addresses = 0;       ///< A bit for each input that is one.
  bool LastIsPredicate = false; ///< Its last input that is no cache policy is a `.pred` register.
  bool IsRetried = false;       ///< It sits in a loop within its own PTX statement.

  Operation(llvm::StringRef Name, bool IsIntrinsic);

  bool has(llvm::StringRef Word) const { return llvm::is_contained(Words, Word); }
  bool hasAddress() const { return Addresses != 0; }
  bool isAddress(unsigned Index) const { return (Addresses >> Index & 1) != 0; }
  void addInput(Registers Operand, bool IsAddress) {
    Addresses |= IsAddress && Inputs.size() < 32 ? 1U << Inputs.size() : 0;
    Inputs.push_back(std::move(Operand));
  }
  /// The number after `Prefix` in the first word that starts with it, as in `x4`; else zero.
  unsigned numberAfter(llvm::StringRef Prefix) const;
  /// The first register of an operand, or `Default` if there is no such operand.
  llvm::Value *input(llvm::IRBuilderBase &Builder, unsigned Index, uint64_t Default = 0) const;
  Registers allInputs() const;
};

/// A type suffix such as `s32` or `f16x2`.
struct PtxType {
  unsigned Bits = 32;
  bool IsSigned = false;
  bool IsFloating = false;
  unsigned Lanes = 1; ///< `Bits` is of them all.
  /// Of a floating type that LLVM has, as `half` or `bfloat`; else null.
  llvm::Type *(*Scalar)(llvm::LLVMContext &) = nullptr;
};

/// In the order written.
llvm::SmallVector<PtxType, 2> typesOf(const Operation &Op);

llvm::Value *toRegister(llvm::IRBuilderBase &Builder, llvm::Value *Typed);
llvm::Value *fromRegister(llvm::IRBuilderBase &Builder, llvm::Value *Register, llvm::Type *Type);

/// Emits an effect that yields `Outputs` registers.
Registers emitEffectWithOutputs(llvm::IRBuilderBase &Builder, EffectSpec Spec,
                                llvm::ArrayRef<llvm::Value *> Operands, unsigned Outputs);

} // namespace smem
