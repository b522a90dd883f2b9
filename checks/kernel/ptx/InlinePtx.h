// Replaces inline-PTX statements by IR that does the same.
#pragma once

#include "checks/kernel/ptx/PtxReader.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"

namespace smem {

/// The statements of one function, which share the registers that are declared outside braces.
class InlinePtx {
public:
  explicit InlinePtx(llvm::Function &Body);

  /// Emits before `Statement`, and returns the value that stands for it; null if it has none.
  llvm::Value *expand(llvm::CallInst &Statement);
  /// Turns the shared registers into values, once all statements are expanded.
  void finish();

  /// Null unless `Name` is one of the shared registers.
  llvm::AllocaInst *storageOf(llvm::StringRef Name);

private:
  llvm::Function &Body;
  llvm::DenseMap<const llvm::Value *, std::optional<std::vector<PtxStatement>>> Texts;
  llvm::StringSet<> SharedNames;
  llvm::StringMap<llvm::AllocaInst *> Storage;
};

} // namespace smem
