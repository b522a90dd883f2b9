#include "checks/frontend/dialect/SourceFiles.h"
#include "checks/frontend/dialect/Chevrons.h"
#include "checks/frontend/dialect/EmbeddedHeaders.h"
#include "checks/frontend/dialect/Flags.h"
#include "checks/frontend/dialect/RawTokens.h"
#include "checks/model/Edits.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

namespace smem {
namespace {

/// A file on disk, with the bytes that Clang is to see.
class LoadedFile : public llvm::vfs::File {
public:
  LoadedFile(const llvm::vfs::Status &OnDisk, std::unique_ptr<llvm::MemoryBuffer> Bytes)
      : Status(llvm::vfs::Status::copyWithNewSize(OnDisk, Bytes->getBufferSize())),
        Bytes(std::move(Bytes)) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return Status; }
  std::error_code close() override { return {}; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine & /*Name*/,
                                                               int64_t /*Size*/,
                                                               bool /*NullTerminated*/,
                                                               bool /*IsVolatile*/) override {
    return std::move(Bytes);
  }

private:
  llvm::vfs::Status Status;
  std::unique_ptr<llvm::MemoryBuffer> Bytes;
};

constexpr llvm::StringLiteral ArchPrefix = "__CUDA_ARCH_";
constexpr llvm::StringLiteral ArchList = "__CUDA_ARCH_LIST__"; ///< Both passes define it.
constexpr llvm::StringLiteral NvccMacro = "__NVCC__";
constexpr llvm::StringLiteral ClangMacro = "__CUDA__";

/// Such code would be lost, kernels and all. A header that knows of Clang is better left to it.
bool testsForNvccAlone(llvm::StringRef Text) {
  return Text.contains(NvccMacro) && !Text.contains("__clang__");
}

/// Such a file gives nvcc its plain code, and may turn features off for Clang.
bool testsForClangAlone(llvm::StringRef Text) {
  return Text.contains(ClangMacro) && !Text.contains(NvccMacro);
}

/// The toolkit's headers need the opposite of what the project's should see, so a macro is
/// respelled as another of the same length.
std::string respell(llvm::StringRef Text, llvm::StringRef Prefix, llvm::StringRef Replacement) {
  std::string Result = Text.str();
  for (const RawToken &Token : rawTokens(Text))
    if (Token.Text.starts_with(Prefix) && Token.Text != ArchList)
      Result.replace(Token.Offset, Prefix.size(), Replacement);
  return Result;
}

} // namespace

SourceFiles::SourceFiles(const ParseRequest &Request, llvm::ArrayRef<Edit> Edits)
    : ProxyFileSystem(llvm::vfs::createPhysicalFileSystem()), Toolkit(Request.Toolkit),
      IsHostPass(Request.IsHostPass), PassesForNvcc(Request.PassesForNvcc), Edits(Edits),
      Embedded(embeddedFileSystem(!Request.Toolkit.empty(),
                                  [this](llvm::StringRef Header) { return isInstalled(Header); })) {
  // If the folder is gone, a relative path in the flags finds nothing, and that is reported.
  (void)getUnderlyingFS().setCurrentWorkingDirectory(Request.Directory);
  llvm::sort(this->Edits);
}

void SourceFiles::addVirtualFile(llvm::StringRef Path, llvm::StringRef Contents) {
  Added.addFileNoOwn(Path, 0, llvm::MemoryBufferRef(Contents, Path));
  AddedPaths.emplace(Path);
}

std::string SourceFiles::absolute(const llvm::Twine &Path) const {
  llvm::SmallString<256> Absolute;
  Path.toVector(Absolute);
  (void)makeAbsolute(Absolute);
  return std::string(Absolute);
}

llvm::vfs::FileSystem *SourceFiles::virtualHome(llvm::StringRef Path) {
  if (AddedPaths.contains(Path))
    return &Added;
  return Path.starts_with(EmbeddedRoot) ? Embedded.get() : nullptr;
}

bool SourceFiles::isInstalled(llvm::StringRef Header) {
  return llvm::any_of(IncludeFolders, [&](llvm::StringRef Folder) {
    return !Folder.starts_with(EmbeddedRoot) && exists(Folder + "/" + Header);
  });
}

bool SourceFiles::isCompilers(llvm::StringRef Path) {
  const auto IsUnder = [&](const std::string &Folder) {
    llvm::SmallString<256> File;
    llvm::SmallString<256> Headers;
    return !getRealPath(Path, File) && !getRealPath(Folder, Headers) && File.starts_with(Headers);
  };
  return (!Toolkit.empty() && IsUnder(toolkitHeaders(Toolkit))) ||
         IsUnder(resourceDirectory() + "/include");
}

std::vector<Edit> SourceFiles::editsOf(const llvm::vfs::Status &File) {
  std::vector<Edit> Own;
  llvm::copy_if(Edits, std::back_inserter(Own), [&](const Edit &Change) {
    const auto Target = getUnderlyingFS().status(Change.File);
    return Target && Target->equivalent(File);
  });
  return Own;
}

llvm::ErrorOr<llvm::vfs::Status> SourceFiles::status(const llvm::Twine &Path) {
  const std::string Absolute = absolute(Path);
  if (llvm::vfs::FileSystem *Home = virtualHome(Absolute))
    return Home->status(Path);
  auto OnDisk = ProxyFileSystem::status(Path);
  if (!OnDisk) {
    Use.Absent.insert(Absolute);
    return OnDisk;
  }
  if (editsOf(*OnDisk).empty())
    return OnDisk;
  auto Edited = openFileForRead(Path);
  return Edited ? (*Edited)->status() : Edited.getError();
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
SourceFiles::openFileForRead(const llvm::Twine &Path) {
  const std::string Absolute = absolute(Path);
  if (llvm::vfs::FileSystem *Home = virtualHome(Absolute))
    return Home->openFileForRead(Path);
  auto File = ProxyFileSystem::openFileForRead(Path);
  if (!File) {
    Use.Absent.insert(Absolute);
    return File;
  }
  const auto Status = (*File)->status();
  if (!Status || !Status->isRegularFile())
    return File;
  auto Bytes = (*File)->getBuffer(Path);
  if (!Bytes)
    return Bytes.getError();
  Use.Read[Absolute] = llvm::xxh3_64bits((*Bytes)->getBuffer());
  if (const std::vector<Edit> Own = editsOf(*Status); !Own.empty())
    Bytes = llvm::MemoryBuffer::getMemBufferCopy(applyEdits((*Bytes)->getBuffer(), Own), Path);
  if (const std::optional<std::string> Joined = joinChevrons((*Bytes)->getBuffer()))
    Bytes = llvm::MemoryBuffer::getMemBufferCopy(*Joined, Path);
  const auto Text = [&] { return (*Bytes)->getBuffer(); };
  const auto Respell = [&](llvm::StringRef Prefix, llvm::StringRef Replacement) {
    if (isCompilers(Absolute))
      return false;
    Bytes = llvm::MemoryBuffer::getMemBufferCopy(respell(Text(), Prefix, Replacement), Path);
    return true;
  };
  if (testsForNvccAlone(Text()))
    Respell(NvccMacro, ClangMacro);
  else if (PassesForNvcc && testsForClangAlone(Text()))
    Use.HidClang |= Respell(ClangMacro, NvccMacro);
  if (IsHostPass && Text().contains(ArchPrefix))
    Respell(ArchPrefix, "__HOST_PASS_");
  return std::make_unique<LoadedFile>(*Status, std::move(*Bytes));
}

} // namespace smem
