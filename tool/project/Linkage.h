// Which files of a project bear on each other, as far as their tokens tell.
#pragma once

#include "tool/project/Names.h"
#include "tool/project/Project.h"
#include "llvm/Support/MemoryBuffer.h"
#include <map>

namespace smem::tool {

struct Users {
  /// Those that may call or launch it. The project's own come before its tests, the nearest first.
  std::vector<const Unit *> Units;
  std::map<std::string, unsigned> Uses; ///< How often each of their files names it, by real path.
};

/// Whether `User` is a test, an example or a benchmark of `Defining`, to judge by its path.
bool isClientOf(llvm::StringRef User, llvm::StringRef Defining);

class Linkage {
public:
  explicit Linkage(Project &Sources) : Sources(Sources) {}

  /// The C++ and CUDA files of the project that `File` belongs to.
  const std::vector<std::string> &sourcesAround(llvm::StringRef File);
  const Names &namesOf(llvm::StringRef File);
  /// What all its files say of the name.
  NameRoles rolesIn(const Unit &Whole, llvm::StringRef Name);
  /// Whether one of its files holds the word.
  bool mentions(const Unit &Whole, llvm::StringRef Word);

  /// Whether `User` declares it, and no other definition is nearer to it.
  bool mayLinkTo(const Unit &User, const Symbol &Defined);
  Users usersOf(const Symbol &Defined);
  /// The other source files with a body of that name, the nearest to `User` first.
  std::vector<const Unit *> definersOf(llvm::StringRef Name, llvm::StringRef User);
  /// The functions and kernels that its main file uses, and that it only declares.
  std::vector<std::string> outsideNamesOf(const Unit &User);
  /// The other source files that include it, directly or not, the nearest first.
  std::vector<const Unit *> includersOf(llvm::StringRef File);

private:
  llvm::StringRef textOf(llvm::StringRef File);
  std::vector<llvm::StringRef> filesWith(llvm::StringRef Word, llvm::StringRef Near);

  Project &Sources;
  llvm::StringMap<std::vector<std::string>> SourcesByRoot;
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> Texts;
  llvm::StringMap<Names> KnownNames;
  llvm::StringMap<std::vector<const Unit *>> Includers;
};

} // namespace smem::tool
