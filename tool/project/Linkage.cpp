#include "tool/project/Linkage.h"
#include "checks/model/Libraries.h"
#include "tool/project/Tree.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"

namespace smem::tool {

using llvm::StringRef;
namespace path = llvm::sys::path;

/// A folder with no repository and no build file may be a home folder, which is not read whole.
constexpr size_t MaxLooseEntries = 2000;

static bool isSource(StringRef File) {
  return kindOf(File) == FileKind::CudaSource || kindOf(File) == FileKind::OtherSource;
}

/// The part of `File`'s path that it does not share with `Other`.
static auto ownPartOf(StringRef File, StringRef Other) {
  return llvm::make_range(
      std::mismatch(path::begin(File), path::end(File), path::begin(Other), path::end(Other)).first,
      path::end(File));
}

static size_t sharedFolders(StringRef File, StringRef Other) {
  return std::distance(path::begin(File), ownPartOf(File, Other).begin());
}

bool isClientOf(StringRef User, StringRef Defining) {
  return llvm::any_of(ownPartOf(User, Defining), [](StringRef Part) {
    const StringRef Stem = path::stem(Part);
    return Stem.contains_insensitive("test") ||
           llvm::any_of(std::array{"example", "sample", "bench", "demo", "tutorial"},
                        [&](StringRef Word) { return Stem.starts_with_insensitive(Word); });
  });
}

static void sortByDistance(std::vector<const Unit *> &Units, StringRef From) {
  llvm::sort(Units, [&](const Unit *Left, const Unit *Right) {
    return isNearer(From, Left->File, Right->File);
  });
}

const std::vector<std::string> &Linkage::sourcesAround(StringRef File) {
  const std::string &Root = Sources.includes().projectRootFor(File);
  const auto [Entry, IsNew] = SourcesByRoot.try_emplace(Root);
  if (IsNew) {
    Entry->second = isProjectRoot(Root) ? Sources.includes().projectFilesOf(File)
                                        : listFiles(Root, MaxLooseEntries).Files;
    std::erase_if(Entry->second,
                  [](StringRef Each) { return kindOf(Each) == FileKind::Unrelated; });
  }
  return Entry->second;
}

StringRef Linkage::textOf(StringRef File) {
  const auto [Entry, IsNew] = Texts.try_emplace(File);
  if (IsNew)
    if (auto Buffer = llvm::MemoryBuffer::getFile(File))
      Entry->second = std::move(*Buffer);
  return Entry->second ? Entry->second->getBuffer() : "";
}

const Names &Linkage::namesOf(StringRef File) {
  const auto [Entry, IsNew] = KnownNames.try_emplace(File);
  if (IsNew)
    Entry->second = namesIn(textOf(File));
  return Entry->second;
}

bool Linkage::mentions(const Unit &Whole, StringRef Word) {
  return llvm::any_of(Whole.Files.keys(),
                      [&](StringRef File) { return textOf(File).contains(Word); });
}

NameRoles Linkage::rolesIn(const Unit &Whole, StringRef Name) {
  NameRoles All;
  for (const StringRef File : Whole.Files.keys()) {
    const NameRoles Roles = textOf(File).contains(Name) ? namesOf(File).lookup(Name) : NameRoles();
    All.HasPrototype |= Roles.HasPrototype;
    All.HasBody |= Roles.HasBody;
    All.IsOnDevice |= Roles.IsOnDevice;
    All.Uses += Roles.Uses;
  }
  return All;
}

std::vector<StringRef> Linkage::filesWith(StringRef Word, StringRef Near) {
  std::vector<StringRef> Files;
  for (const std::string &File : sourcesAround(Near))
    if (textOf(File).contains(Word) && realPath(File) != realPath(Near))
      Files.emplace_back(File);
  return Files;
}

std::vector<const Unit *> Linkage::definersOf(StringRef Name, StringRef User) {
  std::vector<const Unit *> Definers;
  for (const StringRef File : filesWith(Name, User))
    if (isSource(File) && namesOf(File).lookup(Name).IsOffered)
      Definers.push_back(&Sources.unnamedUnitFor(File));
  sortByDistance(Definers, User);
  return Definers;
}

/// A project may hold several programs, each with a function of this name.
bool Linkage::mayLinkTo(const Unit &User, const Symbol &Defined) {
  const Unit &Own = Sources.unnamedUnitFor(Defined.File);
  bool IsDeclared = false;
  for (const StringRef File : User.Files.keys()) {
    if (!textOf(File).contains(Defined.Name) || !textOf(File).contains(Defined.Class) ||
        !namesOf(File).lookup(Defined.Name).HasPrototype)
      continue;
    IsDeclared |= !Defined.IsKernel || Own.Files.contains(File) ||
                  namesOf(File).lookup(Defined.Name).IsOnDevice;
    if (Own.Files.contains(File) && rolesIn(User, Defined.Name).HasBody)
      return true; // What it defines may be an overload.
  }
  if (!IsDeclared || rolesIn(User, Defined.Name).HasBody)
    return false;
  return llvm::none_of(definersOf(Defined.Name, User.File), [&](const Unit *Other) {
    return sharedFolders(User.File, Other->File) > sharedFolders(User.File, Defined.File) &&
           (Defined.Class.empty() || textOf(Other->File).contains(Defined.Class));
  });
}

Users Linkage::usersOf(const Symbol &Defined) {
  Users Found;
  const std::string Own = realPath(Defined.File);
  for (const StringRef File : filesWith(Defined.Name, Defined.File)) {
    const unsigned Uses = namesOf(File).lookup(Defined.Name).Uses;
    if (Uses == 0)
      continue;
    for (const Unit *User :
         isSource(File) ? std::vector{&Sources.unnamedUnitFor(File)} : includersOf(File)) {
      if (User->Files.contains(Own) || !mayLinkTo(*User, Defined))
        continue;
      if (!llvm::is_contained(Found.Units, User))
        Found.Units.push_back(User);
      // A file with a kernel of this name most likely launches that one.
      if (!Defined.IsKernel || !rolesIn(*User, Defined.Name).HasBody)
        Found.Uses[realPath(File)] = Uses;
    }
  }
  llvm::sort(Found.Units, [&](const Unit *Left, const Unit *Right) {
    const bool IsClient = isClientOf(Left->File, Defined.File);
    return IsClient == isClientOf(Right->File, Defined.File)
               ? isNearer(Defined.File, Left->File, Right->File)
               : !IsClient;
  });
  return Found;
}

std::vector<std::string> Linkage::outsideNamesOf(const Unit &User) {
  llvm::StringSet<> Declared;
  llvm::StringSet<> Defined;
  const Names &Own = namesOf(User.File);
  for (const StringRef File : User.Files.keys())
    if (!isLibraryFile(File, User.File))
      for (const auto &[Name, Roles] : namesOf(File))
        if ((Roles.HasPrototype || Roles.HasBody) && Own.lookup(Name).Uses != 0)
          (Roles.HasBody ? Defined : Declared).insert(Name);
  std::vector<std::string> Outside;
  for (const StringRef Name : Declared.keys())
    if (!Defined.contains(Name))
      Outside.push_back(Name.str());
  llvm::sort(Outside);
  return Outside;
}

std::vector<const Unit *> Linkage::includersOf(StringRef File) {
  if (const auto Known = Includers.find(File); Known != Includers.end())
    return Known->second;
  // Following every file's includes is slow, so their names narrow the search first.
  llvm::SetVector<StringRef> Reaching;
  llvm::StringSet<> Included{path::filename(File)};
  const bool IsNamed = !filesWith(path::filename(File), File).empty();
  for (size_t Before = IsNamed ? SIZE_MAX : 0; Before != Reaching.size();) {
    Before = Reaching.size();
    for (const std::string &Other : sourcesAround(File))
      if (llvm::any_of(Sources.includes().outlineOf(Other).Includes, [&](const Include &Wanted) {
            return Included.contains(path::filename(Wanted.Name));
          })) {
        Reaching.insert(Other);
        Included.insert(path::filename(Other));
      }
  }
  const std::string Real = realPath(File);
  std::vector<const Unit *> Found;
  for (const StringRef Other : Reaching)
    if (isSource(Other) && realPath(Other) != Real &&
        Sources.unnamedUnitFor(Other).Files.contains(Real))
      Found.push_back(&Sources.unnamedUnitFor(Other));
  sortByDistance(Found, File);
  return Includers[File] = Found;
}

} // namespace smem::tool
