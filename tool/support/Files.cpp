#include "tool/support/Files.h"
#include "tool/support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"

namespace smem::tool {

llvm::Expected<std::string> readFile(llvm::StringRef Path, llvm::StringRef What) {
  const auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return llvm::createStringError("cannot read " + What + " '" + displayPath(Path) +
                                   "': " + Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

namespace fs = llvm::sys::fs;

/// Writes `Contents` with the owner and permissions of `Original`, if that exists.
static std::error_code fill(int File, llvm::StringRef Contents, const std::string &Original) {
  llvm::raw_fd_ostream Stream(File, /*shouldClose=*/true, /*unbuffered=*/true);
  Stream << Contents;
  std::error_code Failure;
  if (fs::file_status Old; !fs::status(Original, Old)) {
    // Only root may give a file away, and it is root's edits that would lock its owner out.
    (void)fs::changeFileOwnership(File, Old.getUser(), Old.getGroup());
    Failure = fs::setPermissions(File, Old.permissions());
  }
  Stream.close();
  if (Stream.has_error())
    Failure = Stream.error();
  Stream.clear_error();
  return Failure;
}

/// Not `fs::TempFile`, which takes each `%` in a folder's name for a digit to fill in.
static std::error_code writeAtomically(const std::string &Path, llvm::StringRef Contents) {
  const std::string Temporary =
      Path + "." + std::to_string(llvm::sys::Process::GetRandomNumber()) + ".tmp";
  llvm::sys::RemoveFileOnSignal(Temporary);
  int File = -1;
  std::error_code Failure = fs::openFileForWrite(Temporary, File, fs::CD_CreateNew);
  if (!Failure)
    Failure = fill(File, Contents, Path);
  if (!Failure)
    Failure = fs::rename(Temporary, Path);
  if (Failure && File >= 0)
    (void)fs::remove(Temporary);
  llvm::sys::DontRemoveFileOnSignal(Temporary);
  return Failure;
}

llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents) {
  const std::string Target = realPath(Path);
  llvm::Error Failure = fs::exists(Target) && !fs::is_regular_file(Target)
                            ? llvm::createStringError("it is not a regular file")
                            : llvm::errorCodeToError(writeAtomically(Target, Contents));
  if (!Failure)
    return Failure;
  return llvm::createStringError("cannot write '" + displayPath(Path) +
                                 "': " + llvm::toString(std::move(Failure)));
}

} // namespace smem::tool
