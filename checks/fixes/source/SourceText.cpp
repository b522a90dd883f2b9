#include "checks/fixes/source/SourceText.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace smem::fixes {

constexpr llvm::StringLiteral Blanks = " \t";

/// The start of the line, up to `Offset`.
static llvm::StringRef lineBefore(llvm::StringRef Buffer, unsigned Offset) {
  const llvm::StringRef Before = Buffer.take_front(Offset);
  return Before.substr(Before.find_last_of("\r\n") + 1);
}

static llvm::StringRef lineAfter(llvm::StringRef Buffer, unsigned Offset) {
  return Buffer.slice(Offset, Buffer.find_first_of("\r\n", Offset));
}

Span Span::slice(size_t From, size_t To) const {
  return {File, Buffer, static_cast<unsigned>(From), static_cast<unsigned>(To)};
}

Location Span::where() const {
  return {File, static_cast<unsigned>(Buffer.take_front(Begin).count('\n') + 1),
          static_cast<unsigned>(lineBefore(Buffer, Begin).size() + 1)};
}

llvm::StringRef Span::indent() const {
  return lineBefore(Buffer, Begin).take_while([](char C) { return Blanks.contains(C); });
}

bool Span::startsLine() const { return lineBefore(Buffer, Begin).ltrim(Blanks).empty(); }

bool Span::endsLine() const {
  llvm::StringRef Rest = lineAfter(Buffer, End).trim(Blanks);
  if (Rest.starts_with("/*") && Rest.contains("*/"))
    Rest = Rest.split("*/").second.ltrim(Blanks);
  return Rest.empty() || (Rest.starts_with("//") && !Rest.ends_with("\\"));
}

Span Span::withTrailingComment() const {
  return endsLine() ? slice(Begin, End + lineAfter(Buffer, End).size()) : *this;
}

std::string Span::dedented() const {
  std::vector<llvm::StringRef> Lines;
  for (llvm::StringRef Line : llvm::split(text(), '\n')) {
    Line.consume_front(indent());
    Lines.push_back(Line.rtrim('\r'));
  }
  return llvm::join(Lines, "\n");
}

Edit Span::replace(llvm::StringRef Code, llvm::StringRef Indent) const {
  const size_t Next = Buffer.find('\n', Begin);
  const size_t Nearest = Next == llvm::StringRef::npos ? Buffer.rfind('\n') : Next;
  const llvm::StringRef LineEnd = Buffer.take_front(Nearest).ends_with("\r") ? "\r\n" : "\n";
  const auto Lines = llvm::to_vector(llvm::split(Code, '\n'));
  std::string Text = Lines.front().str();
  for (const llvm::StringRef &Line : llvm::drop_begin(Lines)) {
    const bool IsBlank = Line.empty() && &Line != &Lines.back();
    Text += (LineEnd + (IsBlank || Line.starts_with("#") ? "" : Indent) + Line).str();
  }
  return {File, Begin, End - Begin, Text};
}

Edit Span::remove() const {
  // The line end before it goes, not the one after: clang-tidy would also eat a space after that.
  const llvm::StringRef Rest = lineAfter(Buffer, End);
  llvm::StringRef Above = Buffer.take_front(Begin - indent().size());
  if (startsLine() && Rest.trim().empty() &&
      (Above.consume_back("\r\n") || Above.consume_back("\n")))
    return slice(Above.size(), End + Rest.size()).replace("");
  return slice(Begin, std::min(Buffer.find_first_not_of(Blanks, End), Buffer.size())).replace("");
}

std::optional<Span> spanOf(const ASTContext &AST, SourceRange Range) {
  const SourceManager &Sources = AST.getSourceManager();
  const CharSourceRange InFile =
      Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Range), Sources, AST.getLangOpts());
  if (InFile.isInvalid() || Sources.isInSystemHeader(InFile.getBegin()))
    return std::nullopt;
  const auto [File, Begin] = Sources.getDecomposedLoc(InFile.getBegin());
  if (!Sources.getFileEntryRefForID(File))
    return std::nullopt;
  return Span{locationOf(Sources, InFile.getBegin()).File, Sources.getBufferData(File), Begin,
              Sources.getFileOffset(InFile.getEnd())};
}

/// The token of an expansion's definition that `Place` is, or that it begins or ends.
static SourceLocation inDefinition(const ASTContext &AST, SourceLocation Place, FileID Expansion,
                                   bool IsEnd) {
  const SourceManager &Sources = AST.getSourceManager();
  if (!Place.isMacroID())
    return {};
  if (Sources.getFileID(Place) == Expansion)
    return Sources.getSpellingLoc(Place);
  if (Sources.isMacroArgExpansion(Place))
    if (const SourceLocation Passed =
            inDefinition(AST, Sources.getImmediateSpellingLoc(Place), Expansion, IsEnd);
        Passed.isValid())
      return Passed;
  const auto Length = static_cast<int>(
      Lexer::MeasureTokenLength(Sources.getSpellingLoc(Place), Sources, AST.getLangOpts()));
  SourceLocation Outer;
  const bool IsAtEdge =
      IsEnd ? Sources.isAtEndOfImmediateMacroExpansion(Place.getLocWithOffset(Length), &Outer)
            : Sources.isAtStartOfImmediateMacroExpansion(Place, &Outer);
  return IsAtEdge ? inDefinition(AST, Outer, Expansion, IsEnd) : SourceLocation();
}

std::optional<Span> spanInMacro(const ASTContext &AST, SourceRange Range,
                                SourceLocation Neighbour) {
  const SourceManager &Sources = AST.getSourceManager();
  while (Sources.isMacroArgExpansion(Neighbour))
    Neighbour = Sources.getImmediateSpellingLoc(Neighbour);
  const FileID Expansion = Sources.getFileID(Neighbour);
  const SourceRange Written(inDefinition(AST, Range.getBegin(), Expansion, /*IsEnd=*/false),
                            inDefinition(AST, Range.getEnd(), Expansion, /*IsEnd=*/true));
  return Written.isValid() ? spanOf(AST, Written) : std::nullopt;
}

std::optional<Span> statementSpan(const ASTContext &AST, const Stmt &Statement) {
  SourceRange Range = Statement.getSourceRange();
  if (const auto *Attributed = dyn_cast<AttributedStmt>(&Statement))
    Range = Attributed->getSubStmt()->getSourceRange();
  std::optional<Span> Text = spanOf(AST, Range);
  // The macro may supply the semicolon as well.
  if (!Text && Range.getEnd().isMacroID() && !Range.getBegin().isMacroID())
    Text = spanOf(AST, AST.getSourceManager().getExpansionRange(Range).getAsRange());
  if (!Text || Text->text().ends_with(";"))
    return Text;
  const llvm::StringRef Rest = Text->Buffer.substr(Text->End);
  Lexer Raw(SourceLocation(), AST.getLangOpts(), Rest.begin(), Rest.begin(), Rest.end());
  Token Next;
  Raw.LexFromRawLexer(Next);
  if (Next.is(tok::semi))
    Text->End = static_cast<unsigned>(Raw.getBufferLocation() - Text->Buffer.begin());
  return Text;
}

std::string textOf(const ASTContext &AST, const Stmt &Node) {
  const std::optional<Span> Text = spanOf(AST, Node.getSourceRange());
  return Text ? Text->dedented() : "";
}

std::string indentUnit(const FunctionDecl &Function) {
  const ASTContext &AST = Function.getASTContext();
  const auto *Body = dyn_cast_if_present<CompoundStmt>(Function.getBody());
  if (Body && !Body->body_empty()) {
    const std::optional<Span> Close = spanOf(AST, Body->getRBracLoc());
    const std::optional<Span> Last = statementSpan(AST, *Body->body_back());
    if (Close && Last && Last->indent().size() > Close->indent().size())
      return Last->indent().drop_front(Close->indent().size()).str();
  }
  return "  ";
}

std::string indented(llvm::StringRef Code, llvm::StringRef Unit) {
  std::vector<std::string> Lines;
  for (const llvm::StringRef Line : llvm::split(Code, '\n'))
    Lines.push_back(Line.empty() || Line.starts_with("#") ? Line.str() : (Unit + Line).str());
  return llvm::join(Lines, "\n");
}

std::string quotable(llvm::StringRef Code) {
  std::vector<llvm::StringRef> Lines;
  for (const llvm::StringRef Line : llvm::split(Code, '\n'))
    if (!Line.starts_with("#"))
      Lines.push_back(Line.trim());
  return llvm::join(Lines, " ");
}

unsigned countWord(llvm::StringRef Text, llvm::StringRef Name) {
  const auto IsPartOfWord = [&](size_t At) {
    return At < Text.size() && isAsciiIdentifierContinue(Text[At]);
  };
  unsigned Count = 0;
  for (size_t At = Text.find(Name); At != llvm::StringRef::npos; At = Text.find(Name, At + 1))
    Count += IsPartOfWord(At - 1) || IsPartOfWord(At + Name.size()) ? 0 : 1;
  return Count;
}

} // namespace smem::fixes
