#include "tool/support/Files.h"
#include "tool/support/Paths.h"
#include "llvm/Support/MemoryBuffer.h"

namespace smem::tool {

llvm::Expected<std::string> readFile(llvm::StringRef Path, llvm::StringRef What) {
  const auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return llvm::createStringError("cannot read " + What + " '" + displayPath(Path) +
                                   "': " + Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

llvm::Error writeFile(llvm::StringRef Path, llvm::function_ref<void(llvm::raw_ostream &)> Write) {
  llvm::Error Failure = llvm::writeToOutput(Path, [&](llvm::raw_ostream &Stream) {
    Write(Stream);
    return llvm::Error::success();
  });
  if (!Failure)
    return Failure;
  return llvm::createStringError("cannot write " + llvm::toString(std::move(Failure)));
}

} // namespace smem::tool
