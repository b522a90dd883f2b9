// The text of a variable's declaration, for the edits that its findings propose.
#pragma once

#include "checks/frontend/dialect/UserText.h"
#include "checks/model/Finding.h"

namespace clang {
class VarDecl;
} // namespace clang

namespace smem {

class ParsedFile;

class DeclarationText {
public:
  /// Empty if a macro writes the declaration.
  static std::optional<DeclarationText> of(ParsedFile &Parsed, const clang::VarDecl &Variable);

  /// From the first specifier to the semicolon.
  llvm::ArrayRef<RawToken> tokens() const { return Whole.Tokens; }
  const RawToken &name() const { return *Name; }
  const RawToken *find(llvm::StringRef Word) const;
  bool declaresOthers() const;

  /// The text from the start of `First` to the end of `Last`.
  llvm::StringRef slice(const RawToken &First, const RawToken &Last) const {
    return Contents.slice(First.Offset, Last.end());
  }
  /// A line end as the file has them, and the declaration's indentation.
  std::string newLine() const;

  Edit replace(unsigned Begin, unsigned End, std::string Text) const {
    return {Whole.File, Begin, End - Begin, std::move(Text)};
  }
  Edit insertAt(unsigned Offset, std::string Text) const {
    return replace(Offset, Offset, std::move(Text));
  }

private:
  TextSpan Whole;
  const RawToken *Name = nullptr;
  llvm::StringRef Contents;
};

} // namespace smem
