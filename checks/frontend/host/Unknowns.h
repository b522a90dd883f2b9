// Gives each opaque value that is read as a number its unknown.
#pragma once

#include "checks/frontend/host/Value.h"
#include "checks/model/Launch.h"
#include "clang/AST/Type.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace smem::host {

struct NamedUnknown : Unknown {
  bool IsDeviceProperty = false;
  /// For a part of the compute capability, its value on the GPU that device code was parsed for.
  std::optional<int64_t> OnTarget;
};

class UnknownTable {
public:
  using Namer = llvm::function_ref<std::string()>;

  /// `Name` is asked only if an unknown has to be made. A pointer gives whether it is not null.
  HostExpr integerOf(const Value &Held, clang::QualType Type, Namer Name);
  /// The unknown for `Held`, which is made from `Described` if it has none yet.
  HostExpr describe(const Value &Held, const NamedUnknown &Described);
  /// A pointer that is used before it is ever tested is taken not to be null.
  void noteDereference(const Value &Pointer);
  /// Whether a pointer is not null, which one that the host never tests is taken to be.
  HostExpr presenceOf(const Value &Pointer) const;
  bool isKnown(const Value &Held) const { return Indices.contains(Held.hash()); }
  const NamedUnknown &operator[](unsigned Index) const { return All[Index]; }

private:
  std::vector<NamedUnknown> All;
  llvm::DenseSet<uint64_t> NotNull;
  llvm::DenseMap<uint64_t, unsigned> Indices; ///< By the hash of a value.
};

} // namespace smem::host
