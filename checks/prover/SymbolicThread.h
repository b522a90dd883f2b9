// The values of any one thread of a block, as terms. Only those that are asked for are translated.
#pragma once

#include "checks/prover/BlockTerms.h"
#include "checks/prover/Flow.h"

namespace llvm {
class BinaryOperator;
class GEPOperator;
class IntrinsicInst;
class LoadInst;
} // namespace llvm

namespace smem {

class SymbolicThread {
public:
  /// Whether the kernel's control flow is of a kind and a size that can be followed.
  static bool canFollow(const KernelCode &Code);
  SymbolicThread(const KernelCode &Code, BlockTerms &Block);
  SymbolicThread(const SymbolicThread &) = delete;

  /// As terms of the block `At`. A condition is zero or one either way.
  Term asSigned(const llvm::Value &Operand, const llvm::BasicBlock &At);
  Term asUnsigned(const llvm::Value &Operand, const llvm::BasicBlock &At);
  /// Whether an address leads to shared memory, if the pointer may also lead elsewhere.
  Term isShared(Term Address) const;
  /// The load or the atomic whose result an application is; null for any other term.
  const llvm::Instruction *readBehind(Term Value) const;

  const KernelCode &Code;
  BlockTerms &Block;
  TermTable &Table;
  Flow Paths;
  Axes Index;
  llvm::SmallVector<Term, 3> IndexVariables;
  Term LinearIndex;
  Term Warp;
  Term Lane;
  /// Threads that read one shared place at one point are taken to agree, which needs no races.
  llvm::SmallVector<Term> SharedReads;
  /// The lanes of a warp are taken to agree on these results, which needs them to be converged.
  llvm::SmallVector<Term> WarpResults;

private:
  Word wordOf(const llvm::Value &Operand, const llvm::BasicBlock &At);
  Word translate(const llvm::Value &Operand, const llvm::BasicBlock &At);
  Word ofConstant(const llvm::Value &Operand, const llvm::BasicBlock &At);
  Word ofArithmetic(const llvm::BinaryOperator &Inst);
  Word ofCast(const llvm::User &Cast, unsigned Opcode, const llvm::BasicBlock &At);
  Word ofElement(const llvm::GEPOperator &Element, const llvm::BasicBlock &At);
  Word ofComparison(const llvm::Instruction &Inst);
  Word ofPhi(const llvm::PHINode &Merge);
  Word ofIntrinsic(const llvm::IntrinsicInst &Call);
  Word ofEffect(const llvm::Instruction &Inst, EffectSpec Spec);
  Word ofExchange(const llvm::Instruction &Inst, EffectSpec Spec);
  Word ofSpecial(const llvm::Instruction &Inst, EffectSpec Spec);
  Word ofLoad(const llvm::LoadInst &Load);

  Term functionFor(const llvm::Value &Result, const std::optional<Interval> &Range = std::nullopt);
  /// Some function of `Arguments` and of the rounds of the loops around `At`.
  Word inEachRound(const llvm::Value &Result, const llvm::BasicBlock &At,
                   llvm::ArrayRef<Term> Arguments);
  Word ofThreadAlone(const llvm::Value &Result, const llvm::BasicBlock &At);
  Word ofOperandsAlone(const llvm::Instruction &Inst);

  llvm::DenseMap<const llvm::Value *, Word> Words;
  llvm::DenseMap<const llvm::Value *, Term> Functions;
  llvm::DenseMap<const TermNode *, const llvm::Instruction *> Reads; ///< By function.
  llvm::DenseSet<PointsTo::Object> WrittenLocals;
  Term MayBeShared; ///< An argument of each opaque value that may be a shared address.
  size_t Buffers;
  unsigned Depth = 0;
};

} // namespace smem
