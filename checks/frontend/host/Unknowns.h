// Gives each opaque value that is read as a number its unknown.
#pragma once

#include "checks/frontend/host/Value.h"
#include "checks/model/Launch.h"
#include "clang/AST/Type.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace smem::host {

class UnknownTable {
public:
  using Namer = llvm::function_ref<std::string()>;

  /// `Name` is asked only if an unknown has to be made. A pointer gives whether it is not null.
  HostExpr integerOf(const Value &Held, clang::QualType Type, Namer Name);
  /// The unknown for `Held`, which is made from `Described` if it has none yet.
  HostExpr describe(const Value &Held, const Unknown &Described);
  /// A pointer that is used before it is ever tested is taken not to be null.
  void noteDereference(const Value &Pointer);
  /// Whether a pointer is not null, which one that the host never tests is taken to be.
  HostExpr presenceOf(const Value &Pointer) const;
  bool isKnown(const Value &Held) const { return Indices.contains(Held.hash()); }
  bool isIn(const Value &Held, const HostExpr &Whole) const {
    return isKnown(Held) && Whole.contains(HostExpr::unknown(Indices.at(Held.hash())));
  }
  /// If `Held` has an unknown, notes that the entry point receives it there.
  void noteReceived(const Value &Held, const Port &Where);
  /// Sets `Unknown::IsTested` for those in it.
  void noteTested(const HostExpr &Whole);
  llvm::ArrayRef<Unknown> all() const { return All; }

private:
  std::vector<Unknown> All;
  llvm::DenseSet<uint64_t> NotNull;
  llvm::DenseMap<uint64_t, unsigned> Indices; ///< By the hash of a value.
};

} // namespace smem::host
