// Which objects each value may point into.
#pragma once

#include "checks/model/Kernel.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace smem {

/// Blind to fields and to the order of statements, and so never too narrow. It follows pointers
/// through integers and through memory.
class PointsTo {
public:
  /// Global memory, then each shared variable (the dynamic ones as one), then each local.
  using Object = unsigned;
  using Objects = llvm::SmallVector<Object, 2>;
  static constexpr Object GlobalMemory = 0;

  explicit PointsTo(const Kernel &Subject);

  Objects of(const llvm::Value *Pointer) const;
  /// `Start`, and whatever the pointers stored there lead to.
  Objects reachableFrom(Objects Start) const;
  size_t objectCount() const { return Contents.size(); }
  bool isShared(Object Target) const { return Target != GlobalMemory && Target < FirstLocal; }
  bool isLocal(Object Target) const { return Target >= FirstLocal; }
  bool mayBeLocal(const llvm::Value *Pointer) const;
  bool mayBeShared(const llvm::Value *Pointer) const;
  bool mayBeGlobal(const llvm::Value *Pointer) const;

private:
  Objects flowInto(const llvm::Instruction &Inst) const;
  Objects loadedThrough(const llvm::Value *Pointer) const;
  bool update(const llvm::Instruction &Inst);

  llvm::DenseMap<const llvm::Value *, Objects> Targets;
  std::vector<Objects> Contents;
  Object FirstLocal = 1;
};

} // namespace smem
