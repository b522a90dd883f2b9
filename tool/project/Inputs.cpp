#include "tool/project/Inputs.h"
#include "checks/model/Libraries.h"
#include "tool/project/Tree.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

namespace smem::tool {

using llvm::Expected;
using llvm::StringRef;

/// A link that leads out of every project leads to no library, and is the user's own.
static bool isVendored(StringRef File, StringRef Directory) {
  return !homeOf(File).empty() && isLibraryFile(File, Directory);
}

namespace {

class Collector {
public:
  Collector(Project &Sources, Linkage &Links) : Sources(Sources), Links(Links) {}

  llvm::Error addNamed(const std::string &File) {
    const Outline &Tokens = Sources.includes().outlineOf(File);
    if (!Tokens.Problem.empty())
      return fail(File, Tokens.Problem);
    const FileKind Kind = kindOf(File);
    if (Kind == FileKind::Unrelated)
      return fail(File, "not a CUDA file");
    if (!isCudaByName(Kind)) {
      Expected<const Unit &> Planned = Sources.unitFor(File);
      if (!Planned)
        return Planned.takeError();
      if (Kind == FileKind::OtherSource && !Tokens.mayInvolveKernel() &&
          callsOtherFiles(*Planned)) {
        Result.Callers.push_back(File);
        if (!Links.mentions(*Planned, "__global__"))
          return llvm::Error::success();
      } else if (!Planned->MayInvolveKernel && Planned->Problem.empty()) {
        return fail(File, "not a CUDA file");
      }
    }
    add({File, isHeader(Kind), /*WasNamed=*/true});
    return llvm::Error::success();
  }

  llvm::Error addDirectory(const std::string &Directory) {
    const Listing Found = listFiles(Directory);
    llvm::append_range(Result.Failures, Found.Unreadable);
    bool HasCuda = false;
    for (const std::string &File : Found.Files) {
      Expected<bool> IsCuda = addFound(File, Directory);
      if (!IsCuda)
        return IsCuda.takeError();
      HasCuda |= *IsCuda;
    }
    return HasCuda ? llvm::Error::success() : fail(Directory, "no CUDA file under this directory");
  }

  Inputs take() {
    std::ranges::sort(Result.Files, {}, &Input::File);
    return std::move(Result);
  }

private:
  static bool isHeader(FileKind Kind) {
    return Kind == FileKind::CudaHeader || Kind == FileKind::OtherHeader;
  }
  static bool isCudaByName(FileKind Kind) {
    return Kind == FileKind::CudaSource || Kind == FileKind::CudaHeader;
  }

  bool callsOtherFiles(const Unit &Caller) {
    return llvm::any_of(Links.outsideNamesOf(Caller), [&](const std::string &Name) {
      return !Links.definersOf(Name, Caller.File).empty();
    });
  }

  /// Returns whether the file is CUDA, although a header with no kernel is left to its includers.
  Expected<bool> addFound(const std::string &File, const std::string &Directory) {
    const FileKind Kind = kindOf(File);
    if (Kind == FileKind::Unrelated)
      return false;
    const Outline &Tokens = Sources.includes().outlineOf(File);
    if (!Tokens.Problem.empty()) {
      if (isCudaByName(Kind))
        Result.Failures.push_back({File, Tokens.Problem});
      return isCudaByName(Kind);
    }
    bool IsWanted = Kind == FileKind::CudaSource || Tokens.HasKernel || Tokens.HasShared;
    if (!IsWanted && Kind == FileKind::OtherSource)
      if (llvm::Error Failure = Sources.isBuiltAsCuda(File).moveInto(IsWanted))
        return Failure;
    if (IsWanted && isVendored(File, Directory))
      Result.Vendored.push_back(File);
    else if (IsWanted)
      add({File, isHeader(Kind), /*WasNamed=*/false});
    return IsWanted || isCudaByName(Kind);
  }

  void add(Input File) {
    if (Seen.insert(realPath(File.File)).second)
      Result.Files.push_back(std::move(File));
  }

  llvm::Error fail(StringRef Path, StringRef Message) {
    Result.Failures.push_back({Path.str(), Message.str()});
    return llvm::Error::success();
  }

  Project &Sources;
  Linkage &Links;
  llvm::StringSet<> Seen;
  Inputs Result;
};

} // namespace

Expected<Inputs> collectInputs(llvm::ArrayRef<std::string> Paths, Project &Sources,
                               Linkage &Links) {
  Collector Collected(Sources, Links);
  for (const std::string &Typed : Paths.empty() ? std::vector<std::string>{"."} : Paths.vec()) {
    const std::string Path = absoluteFrom(currentDirectory(), Typed);
    if (llvm::Error Failure = llvm::sys::fs::is_directory(Path) ? Collected.addDirectory(Path)
                                                                : Collected.addNamed(Path))
      return Failure;
  }
  return Collected.take();
}

} // namespace smem::tool
