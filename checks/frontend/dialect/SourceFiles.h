// The files that one parse sees: the disk, mended and edited in memory, and our own headers.
#pragma once

#include "checks/frontend/dialect/ParseRequest.h"
#include "checks/model/Finding.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <map>
#include <set>

namespace smem {

/// What a parse asked of the disk, by absolute path.
struct FileUse {
  std::map<std::string, uint64_t> Read; ///< With a hash of the bytes on disk.
  std::set<std::string> Absent;
  bool HidClang = false; ///< From some file that tests for it.
};

class SourceFiles : public llvm::vfs::ProxyFileSystem {
public:
  SourceFiles(const ParseRequest &Request, llvm::ArrayRef<Edit> Edits);

  /// Shows a file that is not on disk. `Contents` must outlive the parse.
  void addVirtualFile(llvm::StringRef Path, llvm::StringRef Contents);
  void addIncludeFolder(std::string Folder) { IncludeFolders.push_back(std::move(Folder)); }

  const FileUse &use() const { return Use; }
  void resetUse(FileUse SoFar) { Use = std::move(SoFar); }

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return static_cast<bool>(status(Path)); }

private:
  std::string absolute(const llvm::Twine &Path) const;
  /// The file system of ours that holds `Path`; null if it is the disk's.
  llvm::vfs::FileSystem *virtualHome(llvm::StringRef Path);
  bool isInstalled(llvm::StringRef Header);
  /// Whether it is a header of the toolkit or of Clang.
  bool isCompilers(llvm::StringRef Path);
  std::vector<Edit> editsOf(const llvm::vfs::Status &File);

  std::string Toolkit;
  bool IsHostPass;
  bool PassesForNvcc;
  std::vector<std::string> IncludeFolders;
  std::vector<Edit> Edits;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Embedded;
  llvm::vfs::InMemoryFileSystem Added;
  std::set<std::string, std::less<>> AddedPaths;
  FileUse Use;
};

} // namespace smem
