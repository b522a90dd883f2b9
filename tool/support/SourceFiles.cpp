#include "tool/support/SourceFiles.h"
#include "tool/support/Files.h"
#include "tool/support/Paths.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"

namespace smem::tool {

SourceFiles::SourceFiles() : Owner(std::make_unique<clang::SourceManagerForFile>("empty", "")) {}
SourceFiles::~SourceFiles() = default;

clang::SourceManager &SourceFiles::manager() { return Owner->get(); }

clang::FileID SourceFiles::load(llvm::StringRef File) {
  const auto [Entry, IsNew] = Loaded.try_emplace(File);
  if (!IsNew)
    return Entry->second;
  // Volatile, so that the text is a copy, which a later edit to the file cannot change.
  if (auto Buffer = llvm::MemoryBuffer::getFile(
          File, /*IsText=*/false, /*RequiresNullTerminator=*/true, /*IsVolatile=*/true)) {
    const clang::FileEntryRef Named = manager().getFileManager().getVirtualFileRef(
        displayPath(File), (*Buffer)->getBufferSize(), /*ModificationTime=*/0);
    manager().overrideFileContents(Named, std::move(*Buffer));
    Entry->second = manager().createFileID(Named, {}, clang::SrcMgr::C_User);
  }
  return Entry->second;
}

clang::SourceLocation SourceFiles::locate(const Location &Where) {
  const clang::FileID File = load(Where.File);
  if (File.isInvalid() || !Where.isValid())
    return {};
  return manager().translateLineCol(File, Where.Line, std::max(Where.Column, 1U));
}

llvm::StringRef SourceFiles::text(llvm::StringRef File) {
  const clang::FileID Id = load(File);
  return Id.isValid() ? manager().getBufferData(Id) : "";
}

llvm::StringRef SourceFiles::line(const Location &Where) {
  const clang::SourceLocation Start = locate({Where.File, Where.Line, 1});
  if (Start.isInvalid())
    return "";
  const llvm::StringRef Rest =
      withoutByteOrderMark(text(Where.File).drop_front(manager().getFileOffset(Start)));
  return Rest.take_front(Rest.find_first_of("\r\n"));
}

Location SourceFiles::locationAt(llvm::StringRef File, unsigned Offset) {
  const clang::FileID Id = load(File);
  if (Id.isInvalid() || Offset > text(File).size())
    return {File.str()};
  return {File.str(), manager().getLineNumber(Id, Offset), manager().getColumnNumber(Id, Offset)};
}

unsigned SourceFiles::characterColumn(const Location &Where) {
  size_t Bytes = std::max(Where.Column, 1U) - 1;
  if (const llvm::StringRef Text = text(Where.File); Where.Line == 1)
    Bytes -= std::min(Bytes, Text.size() - withoutByteOrderMark(Text).size());
  const auto ContinuesCharacter = [](char Byte) { return (Byte & 0xC0) == 0x80; };
  return 1 + Bytes - llvm::count_if(line(Where).take_front(Bytes), ContinuesCharacter);
}

} // namespace smem::tool
