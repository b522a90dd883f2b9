#include "checks/frontend/dialect/UserText.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/Basic/FileManager.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace smem {

bool TextSpan::contains(const TextSpan &Inner) const {
  return File == Inner.File && !Inner.Tokens.empty() && Tokens.begin() <= Inner.Tokens.begin() &&
         Inner.Tokens.end() <= Tokens.end();
}

bool TextSpan::holds(const Edit &Change) const {
  return !Tokens.empty() && Change.Offset > Tokens.front().Offset &&
         Change.Offset <= Tokens.back().Offset && llvm::sys::fs::equivalent(File, Change.File);
}

bool TextSpan::mentions(llvm::StringRef Word) const {
  return llvm::any_of(Tokens, [&](const RawToken &Token) { return Token.Text == Word; });
}

llvm::StringRef UserText::contentsOf(const std::string &File) {
  std::unique_ptr<llvm::MemoryBuffer> &Buffer = Files[File].Buffer;
  if (!Buffer) {
    auto Read = Sources.getFileManager().getVirtualFileSystem().getBufferForFile(File);
    Buffer = Read ? std::move(*Read) : llvm::MemoryBuffer::getMemBuffer("");
  }
  return Buffer->getBuffer();
}

TextSpan UserText::wholeOf(const std::string &File) {
  std::vector<RawToken> &Tokens = Files[File].Tokens;
  if (Tokens.empty())
    Tokens = rawTokens(contentsOf(File));
  return {File, Tokens};
}

TextSpan UserText::spanOf(clang::SourceRange Range) {
  if (Range.isInvalid())
    return {};
  const clang::CharSourceRange Used = Sources.getExpansionRange(Range);
  const auto [File, Begin] = Sources.getDecomposedLoc(Used.getBegin());
  const auto [EndFile, End] = Sources.getDecomposedLoc(Used.getEnd());
  if (File != EndFile || End < Begin)
    return {};
  TextSpan Span = wholeOf(smem::locationOf(Sources, Used.getBegin()).File);
  const auto FirstFrom = [&](unsigned Offset) {
    return llvm::partition_point(Span.Tokens,
                                 [&](const RawToken &Token) { return Token.Offset < Offset; });
  };
  Span.Tokens = {FirstFrom(Begin), FirstFrom(End + 1)};
  return Span;
}

Location UserText::locationOf(const std::string &File, const RawToken &Token) {
  const llvm::StringRef Before = contentsOf(File).take_front(Token.Offset);
  return {File, static_cast<unsigned>(Before.count('\n')) + 1,
          static_cast<unsigned>(Before.size() - Before.rfind('\n'))};
}

} // namespace smem
