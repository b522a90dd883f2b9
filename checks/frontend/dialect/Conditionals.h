// The `#if` directives of the user's files: what each depends on, and what it kept from this parse.
#pragma once

#include "checks/frontend/dialect/UserText.h"
#include "llvm/ADT/StringSet.h"
#include <deque>
#include <set>

namespace smem {

class ParsedFile;

/// One branch of a conditional.
struct Branch {
  TextSpan Body;
  llvm::ArrayRef<RawToken> Directive;
  const Branch *Previous = nullptr; ///< In the same conditional.
  const Branch *Next = nullptr;
  const Branch *Outer = nullptr;
  bool WasSkipped = false;
};

/// What decides whether a branch is taken, through any macros.
struct Dependence {
  bool OnPass = false;         ///< Whether `__CUDA_ARCH__` is defined, or else its value.
  bool OnArchitecture = false; ///< Its value.
  bool OnFeature = false;      ///< One that only an `a` target has.
  std::set<unsigned> Levels;   ///< The values of `__CUDA_ARCH__` from which it may go another way.
  std::string OpenMacro;       ///< One that nothing defines, and that the build may.
};

class Conditionals {
public:
  explicit Conditionals(ParsedFile &Parsed);

  const std::deque<Branch> &branches() const { return Branches; }
  Dependence dependenceOf(const Branch &Guarded) const;
  /// Whether only another vendor's GPUs, or another compiler, can take the branch.
  bool isForAnotherPlatform(const Branch &Guarded) const;
  /// Whether the host pass may take the branch where this parse did not, or the other way round.
  bool mayDifferOnHost(const Branch &Guarded) const;
  /// The macros that are defined in a branch which depends on the pass.
  llvm::StringSet<> macrosOfPass() const;
  /// Whether some use of `__CUDA_ARCH__` may tell the two apart.
  bool distinguish(llvm::StringRef Target, llvm::StringRef Other) const;

private:
  struct Definition {
    llvm::ArrayRef<RawToken> Body;
    const Branch *Within;
  };
  struct Search;

  void read(const TextSpan &File);
  void follow(const Branch &Guarded, Search &State) const;
  void follow(llvm::ArrayRef<RawToken> Condition, bool TestsDefinition, llvm::StringRef Before,
              Search &State) const;
  void followMacro(llvm::StringRef Name, llvm::StringRef Before, Search &State) const;
  bool wasEverDefined(llvm::StringRef Macro) const;
  bool isNeverDefined(llvm::StringRef Macro) const;
  std::optional<bool> valueUnderNvcc(const Branch &Guarded) const;
  std::optional<bool> valueUnderNvcc(llvm::ArrayRef<RawToken> Condition) const;

  ParsedFile &Parsed;
  std::deque<Branch> Branches;
  llvm::StringMap<std::vector<Definition>> Definitions;
  std::vector<llvm::ArrayRef<RawToken>> OtherUses; ///< Lines of code that name `__CUDA_ARCH__`.
  mutable llvm::StringMap<bool> NeverDefined;
};

} // namespace smem
