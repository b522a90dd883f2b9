// Writes the address at which one partition follows another.
#pragma once

#include "checks/explore/sizes/NeededSizes.h"
#include "checks/fixes/Proposal.h"

namespace smem::fixes {

/// A partition with its declaration: a shared array or a local pointer.
struct Declared {
  Footprint::Extent Extent;
  const clang::VarDecl *Variable = nullptr;
  std::optional<Gap> Statement; ///< The gap before the declaration; empty at file scope.

  std::string name() const { return Variable->getNameAsString(); }
  clang::QualType element() const;
  /// As it would be written beside the declaration, with `volatile` if it has that.
  std::string elementText(const clang::FunctionDecl &Kernel) const;
  /// What its start must be a multiple of.
  int64_t alignment() const;
  bool isBefore(const Declared &Other) const;
};

class Carver {
public:
  explicit Carver(const FixRequest &Request)
      : Request(Request), Sizes(Request.Witness, Request.Flow.Code) {}

  NeededSizes &sizes() { return Sizes; }
  std::optional<Declared> declarationOf(const Footprint::Extent &Extent) const;
  /// What the witness's values touch of the static variable or the dynamic segment that `Member`
  /// is in, in order of address. Empty if the kernel cannot be measured.
  std::vector<Declared> partitionsAround(const Partition &Member) const;
  /// An expression of `Later`'s type, aligned for it, that can stand in its declaration.
  std::optional<std::string> addressAfter(const Declared &Earlier, const Declared &Later);
  /// Gives the pointer `Later` that address.
  void addMove(Plan &Fixes, const Declared &Earlier, const Declared &Later);

private:
  const FixRequest &Request;
  NeededSizes Sizes;
};

const Declared *findPartition(llvm::ArrayRef<Declared> All, const Partition &Wanted);

/// `Left + Right`, with `Left` in parentheses if it binds less tightly.
std::string plus(const std::string &Left, int64_t Right);
/// `Count` rounded up to a multiple of `Multiple`.
std::string roundedUp(const std::string &Count, int64_t Multiple);

} // namespace smem::fixes
