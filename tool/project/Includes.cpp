#include "tool/project/Includes.h"
#include "checks/frontend/dialect/Flags.h"
#include "tool/flags/Environment.h"
#include "tool/project/Tree.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace smem::tool {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// More names than the largest projects have, so that a home folder taken for one is given up on.
constexpr size_t MaxProjectEntries = 250000;

static std::optional<std::string> findIn(llvm::ArrayRef<std::string> Folders, StringRef Name) {
  for (const std::string &Folder : Folders)
    if (std::string File = absoluteFrom(Folder, Name); fs::is_regular_file(File))
      return File;
  return std::nullopt;
}

static const std::vector<std::string> &machineFolders() {
  static const std::vector<std::string> Folders{"/usr/include", "/usr/include/x86_64-linux-gnu",
                                                "/usr/include/aarch64-linux-gnu",
                                                resourceDirectory() + "/include"};
  return Folders;
}

namespace {

/// One file's walk, which keeps the search path as the compiler will have it.
class Follower {
public:
  Follower(IncludeFinder &Finder, const ParseRequest &Request, bool FindFolders)
      : Finder(Finder), Request(Request), FindFolders(FindFolders) {
    if (!Request.Toolkit.empty())
      ToolkitFolders = {toolkitHeaders(Request.Toolkit), toolkitHeaders(Request.Toolkit) + "/cccl"};
  }

  Inclusion run() {
    for (const Include &Forced : readFlags())
      if (const std::optional<std::string> File =
              resolve(Forced, Request.Directory + "/command line"))
        visit(*File);
    visit(Request.File);
    Result.MayInvolveKernel |= Finder.outlineOf(Request.File).HasDeviceCode;
    return std::move(Result);
  }

private:
  /// Returns the files that `-include` names.
  std::vector<Include> readFlags() {
    std::vector<Include> Forced;
    for (size_t Next = 1; Next < Request.Flags.size(); ++Next) {
      const std::string &Flag = Request.Flags[Next - 1];
      const std::string &Value = Request.Flags[Next];
      if (Flag == "-I" || Flag == "-iquote")
        (Flag == "-I" ? Folders : QuoteFolders).push_back(absoluteFrom(Request.Directory, Value));
      else if (Flag == "-isystem" || Flag == "-idirafter")
        SystemFolders.push_back(absoluteFrom(Request.Directory, Value));
      else if (Flag == "-include" || Flag == "-imacros")
        Forced.push_back({Value, /*IsQuoted=*/true});
      else if (Flag == "-D")
        Result.MayInvolveKernel |= outlineOfText(Value).mayInvolveKernel();
    }
    return Forced;
  }

  void visit(const std::string &File) {
    if (!Result.Files.insert(realPath(File)).second)
      return;
    const Outline &Tokens = Finder.outlineOf(File);
    Result.MayInvolveKernel |= Tokens.mayInvolveKernel();
    for (const Include &Wanted : Tokens.Includes)
      if (const std::optional<std::string> Header = resolve(Wanted, File))
        visit(*Header);
  }

  /// Empty for a header that is not the project's, or is nowhere.
  std::optional<std::string> resolve(const Include &Wanted, StringRef Includer) {
    std::optional<std::string> File;
    if (Wanted.IsQuoted)
      File = findIn({path::parent_path(Includer).str()}, Wanted.Name);
    if (Wanted.IsQuoted && !File)
      File = findIn(QuoteFolders, Wanted.Name);
    if (!File)
      File = findIn(Folders, Wanted.Name);
    if (File)
      return findIn(ToolkitFolders, Wanted.Name) == File ? std::nullopt : File;
    if (isLibraryHeader(Wanted))
      return std::nullopt;
    if (FindFolders)
      File = findInProject(Wanted, Includer);
    if (FindFolders && !File && findInEnvironment(Wanted))
      return std::nullopt;
    Result.MayInvolveKernel |= !File && Wanted.IsQuoted;
    return File;
  }

  bool isLibraryHeader(const Include &Wanted) const {
    const StringRef Name = Wanted.Name;
    const bool IsCxxLibrary = !Name.contains('.') && !Name.contains('/');
    if (IsCxxLibrary || Name == "cuda.h" || Name == "cuda_runtime.h" ||
        findIn(ToolkitFolders, Name) || findIn(SystemFolders, Name))
      return true;
    // A quoted "error.h" is the project's own, although the system has one too.
    static constexpr llvm::StringLiteral Standard[] = {
        "assert.h", "complex.h", "ctype.h",  "errno.h",  "float.h",  "inttypes.h", "limits.h",
        "malloc.h", "math.h",    "memory.h", "signal.h", "stdarg.h", "stdbool.h",  "stddef.h",
        "stdint.h", "stdio.h",   "stdlib.h", "string.h", "time.h",   "unistd.h"};
    return llvm::is_contained(Standard, Name) ||
           (!Wanted.IsQuoted && findIn(machineFolders(), Name));
  }

  std::optional<std::string> findInProject(const Include &Wanted, StringRef Includer) {
    std::optional<std::string> File = findIn(LateFolders, Wanted.Name);
    if (!File) {
      const std::string Suffix = absoluteFrom("/", Wanted.Name);
      // A header that includes its own name wraps one from elsewhere.
      for (const std::string &Candidate : Finder.projectFilesOf(Request.File))
        if (Candidate.ends_with(Suffix) && Candidate != Includer &&
            (!File || isNearer(Includer, Candidate, *File)))
          File = Candidate;
      if (!File || StringRef(Wanted.Name).starts_with(".."))
        return std::nullopt;
      if (!addFolder(StringRef(*File).drop_back(Suffix.size()).str(), Wanted.IsQuoted))
        return File;
    }
    const std::string IsOwn = "--no-system-header-prefix=" + Wanted.Name;
    if (!llvm::is_contained(Result.FoundFlags, IsOwn))
      Result.FoundFlags.push_back(IsOwn);
    return File;
  }

  /// Such a library comes last, as a system's. Those of templates are read as the project's own,
  /// since the kernels that it launches are theirs.
  bool findInEnvironment(const Include &Wanted) {
    const auto Library = llvm::find_if(activeEnvironment().Libraries, [&](const auto &Folders) {
      return findIn(Folders, Wanted.Name);
    });
    if (Library == activeEnvironment().Libraries.end())
      return false;
    for (const std::string &Folder : *Library) {
      if (llvm::is_contained(Result.FoundFlags, Folder))
        continue;
      llvm::append_values(Result.FoundFlags, "-idirafter", Folder);
      for (const std::string Templates : {"cutlass/", "cute/"})
        if (fs::is_directory(llvm::Twine(Folder) + "/" + Templates))
          Result.FoundFlags.push_back("--no-system-header-prefix=" + Templates);
    }
    Result.MayInvolveKernel |= Wanted.Name.starts_with("cutlass/");
    return true;
  }

  /// Never `-I`, with which the folder's other files would shadow the standard headers. Returns
  /// whether the folder comes last, which makes Clang take its headers for the system's.
  bool addFolder(const std::string &Folder, bool IsQuoted) {
    const bool ComesLast = !IsQuoted || shadowsToolkit(Folder);
    (ComesLast ? LateFolders : QuoteFolders).push_back(Folder);
    llvm::append_values(Result.FoundFlags, ComesLast ? "-idirafter" : "-iquote", Folder);
    return ComesLast;
  }

  /// Clang includes the toolkit's headers in quotes.
  bool shadowsToolkit(StringRef Folder) {
    return llvm::any_of(Finder.projectFilesOf(Request.File), [&](StringRef File) {
      return path::parent_path(File) == Folder && findIn(ToolkitFolders, path::filename(File));
    });
  }

  IncludeFinder &Finder;
  const ParseRequest &Request;
  bool FindFolders;
  std::vector<std::string> QuoteFolders, Folders, SystemFolders, ToolkitFolders, LateFolders;
  Inclusion Result;
};

} // namespace

Inclusion IncludeFinder::follow(const ParseRequest &Request, bool FindFolders) {
  return Follower(*this, Request, FindFolders).run();
}

const std::string &IncludeFinder::projectRootFor(StringRef File) {
  const StringRef Directory = path::parent_path(File);
  std::string &Root = RootByDirectory[Directory];
  if (Root.empty()) {
    // A project that lists the file already saves asking git again.
    const auto Listed = llvm::find_if(FilesByRoot, [&](const auto &Project) {
      return repositoryOf(Directory) == Project.first() &&
             llvm::binary_search(Project.second, File);
    });
    Root = Listed == FilesByRoot.end() ? projectRootOf(Directory) : Listed->first().str();
  }
  return Root;
}

const std::vector<std::string> &IncludeFinder::projectFilesOf(StringRef File) {
  const std::string &Root = projectRootFor(File);
  const auto [Entry, IsNew] = FilesByRoot.try_emplace(Root);
  if (IsNew)
    Entry->second = listFiles(Root, MaxProjectEntries).Files;
  return Entry->second;
}

} // namespace smem::tool
