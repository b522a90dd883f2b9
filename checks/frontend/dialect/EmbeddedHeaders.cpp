#include "checks/frontend/dialect/EmbeddedHeaders.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/raw_ostream.h"
#include <vector>

namespace smem {
namespace {

struct StandIn {
  llvm::StringRef Prefix;
  llvm::StringRef Header;
  llvm::StringRef Sign; ///< Empty for a part of the toolkit.
};

const StandIn *findStandIn(llvm::StringRef Spelling, bool HasToolkit,
                           const HeaderTest &IsInstalled) {
  static const std::vector<StandIn> Table = {
#define STAND_IN(Prefix, Header, Sign) {Prefix, Header, Sign},
#define BUILT_IN(Prefix, Header) {Prefix, Header, {}},
#include "checks/frontend/dialect/StandIns.def"
  };
  for (const StandIn &Row : Table)
    if (Spelling.starts_with(Row.Prefix))
      return (Row.Sign.empty() ? HasToolkit : IsInstalled(Row.Sign)) ? nullptr : &Row;
  return nullptr;
}

/// Makes each forwarding header when it is first opened, since a prefix covers endless names.
class EmbeddedFileSystem : public llvm::vfs::InMemoryFileSystem {
public:
  EmbeddedFileSystem(bool HasToolkit, HeaderTest IsInstalled)
      : HasToolkit(HasToolkit), IsInstalled(std::move(IsInstalled)) {
    for (const EmbeddedFile &Header : embeddedHeaders())
      addFile(EmbeddedRoot + "/" + Header.Path, 0,
              llvm::MemoryBuffer::getMemBuffer(Header.Contents));
  }

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override {
    // A precompiled header checks its inputs without opening them.
    if (llvm::sys::path::has_extension(Path))
      makeForwardingHeader(Path.str());
    auto Found = InMemoryFileSystem::status(Path);
    if (Found || !llvm::StringRef(Path.str()).starts_with(StandInFolder))
      return Found;
    // Clang asks for a header's folder before it opens the header.
    return llvm::vfs::Status(Path, llvm::vfs::getNextVirtualUniqueID(), {}, 0, 0, 0,
                             llvm::sys::fs::file_type::directory_file, llvm::sys::fs::all_all);
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override {
    makeForwardingHeader(Path.str());
    return InMemoryFileSystem::openFileForRead(Path);
  }

private:
  void makeForwardingHeader(llvm::StringRef Path) {
    llvm::StringRef Spelling = Path;
    if (Spelling.consume_front(StandInFolder) && Spelling.consume_front("/"))
      if (const StandIn *Row = findStandIn(Spelling, HasToolkit, IsInstalled))
        addFile(Path, 0,
                llvm::MemoryBuffer::getMemBufferCopy(
                    ("#include \"" + EmbeddedRoot + "/" + Row->Header + "\"\n").str()));
  }

  bool HasToolkit;
  HeaderTest IsInstalled;
};

} // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> embeddedFileSystem(bool HasToolkit,
                                                                   HeaderTest IsInstalled) {
  return llvm::makeIntrusiveRefCnt<EmbeddedFileSystem>(HasToolkit, std::move(IsInstalled));
}

llvm::Error writeEmbeddedHeaders(llvm::StringRef Folder) {
  for (const EmbeddedFile &Header : embeddedHeaders()) {
    const std::string Path = (Folder + "/" + Header.Path).str();
    if (const std::error_code Failure =
            llvm::sys::fs::create_directories(llvm::sys::path::parent_path(Path)))
      return llvm::createFileError(Path, Failure);
    if (llvm::Error Failure = llvm::writeToOutput(Path, [&](llvm::raw_ostream &Out) {
          Out << Header.Contents;
          return llvm::Error::success();
        }))
      return Failure;
  }
  return llvm::Error::success();
}

} // namespace smem
