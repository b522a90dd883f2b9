#include "tool/support/Files.h"
#include "tool/support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace smem::tool {

llvm::Expected<std::string> readFile(llvm::StringRef Path, llvm::StringRef What) {
  const auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return llvm::createStringError("cannot read " + What + " '" + displayPath(Path) +
                                   "': " + Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

static llvm::Error writeAtomically(const std::string &Path, llvm::StringRef Contents) {
  auto Temporary = llvm::sys::fs::TempFile::create(Path + ".%%%%%%.tmp");
  if (!Temporary)
    return Temporary.takeError();
  llvm::raw_fd_ostream Stream(Temporary->FD, /*shouldClose=*/false, /*unbuffered=*/true);
  Stream << Contents;
  std::error_code Failure = Stream.error();
  Stream.clear_error();
  if (llvm::sys::fs::file_status Old; !Failure && !llvm::sys::fs::status(Path, Old)) {
    // Only root may give a file away, and it is root's edits that would lock its owner out.
    (void)llvm::sys::fs::changeFileOwnership(Temporary->FD, Old.getUser(), Old.getGroup());
    Failure = llvm::sys::fs::setPermissions(Temporary->FD, Old.permissions());
  }
  if (Failure)
    return llvm::joinErrors(llvm::errorCodeToError(Failure), Temporary->discard());
  return Temporary->keep(Path);
}

llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents) {
  const std::string Target = realPath(Path);
  llvm::Error Failure = llvm::sys::fs::exists(Target) && !llvm::sys::fs::is_regular_file(Target)
                            ? llvm::createStringError("it is not a regular file")
                            : writeAtomically(Target, Contents);
  if (!Failure)
    return Failure;
  return llvm::createStringError("cannot write '" + displayPath(Path) +
                                 "': " + llvm::toString(std::move(Failure)));
}

} // namespace smem::tool
