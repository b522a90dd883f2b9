#include "checks/fixes/source/Gap.h"
#include "checks/fixes/source/Names.h"
#include "checks/fixes/source/Syntax.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "checks/model/Edits.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace smem::fixes {

std::vector<const Stmt *> Gap::statements() const {
  const auto *Braces = dyn_cast<CompoundStmt>(Block.back().Node);
  if (!Braces)
    return {Block.back().Node};
  std::vector<const Stmt *> All(Braces->body_begin(), Braces->body_end());
  // A stray semicolon, as after a macro, counts with the statement before it.
  std::erase_if(All, llvm::IsaPred<NullStmt>);
  return All;
}

const Stmt *Gap::next() const {
  const std::vector<const Stmt *> All = statements();
  return Index < All.size() ? All[Index] : nullptr;
}

const Stmt *Gap::owner() const { return Block.size() < 2 ? nullptr : Block[Block.size() - 2].Node; }

Location Gap::where() const {
  const std::optional<Span> Next = next() ? statementSpan(ast(), *next()) : std::nullopt;
  return Next ? Next->where()
              : locationOf(ast().getSourceManager(), Block.back().Node->getEndLoc());
}

std::vector<Gap> gapsAlong(const CodePath &Path) {
  std::vector<Gap> Gaps;
  for (size_t Size = 1; Size <= Path.size(); ++Size) {
    const llvm::ArrayRef Block = llvm::ArrayRef(Path).take_front(Size);
    if (!endsInBlock(Block))
      continue;
    Gap Place{Block};
    if (isa<CompoundStmt>(Block.back().Node)) {
      if (Size == Path.size())
        continue;
      const std::vector<const Stmt *> All = Place.statements();
      Place.Index = llvm::find(All, Path[Size].Node) - All.begin();
    }
    Gaps.push_back(Place);
  }
  return Gaps;
}

std::vector<Gap> gapsDownTo(const Gap &Place) {
  std::vector<Gap> Gaps = gapsAlong(Place.Block);
  if (!Gaps.empty() && Gaps.back().Block == Place.Block)
    Gaps.pop_back();
  Gaps.push_back(Place);
  return Gaps;
}

Gap statementAround(const FunctionDecl &Function, const Stmt &Node) {
  std::vector<Gap> Gaps = gapsAlong(pathTo(Function, Node));
  const auto IsWritten = [](const Gap &Place) {
    const Stmt *Block = Place.Block.back().Node;
    const Stmt *Opener = isa<CompoundStmt>(Block) ? Block : Place.owner();
    return statementSpan(Place.ast(), *Place.next()) && spanOf(Place.ast(), Opener->getBeginLoc());
  };
  while (Gaps.size() > 1 && !IsWritten(Gaps.back()))
    Gaps.pop_back();
  return Gaps.back();
}

/// The last token before a body that has no braces.
static SourceLocation headerEnd(const Stmt &Owner, const Stmt &Body) {
  if (const auto *If = dyn_cast<IfStmt>(&Owner))
    return &Body == If->getThen() ? If->getRParenLoc() : If->getElseLoc();
  if (const auto *For = dyn_cast<ForStmt>(&Owner))
    return For->getRParenLoc();
  if (const auto *While = dyn_cast<WhileStmt>(&Owner))
    return While->getRParenLoc();
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(&Owner))
    return Range->getRParenLoc();
  return Owner.getBeginLoc();
}

/// Whether `Function` opens its inner blocks on lines of their own.
static bool bracesStandAlone(const FunctionDecl &Function) {
  const std::vector<const CompoundStmt *> Blocks = nodesIn<CompoundStmt>(Function.getBody());
  const std::optional<Span> Brace =
      Blocks.size() < 2 ? std::nullopt : spanOf(Function.getASTContext(), Blocks[1]->getLBracLoc());
  return Brace && Brace->startsLine();
}

/// Puts a lone statement in braces, between `Before` and `After`, or replaces it with `Instead`.
static std::vector<Edit> addBraces(const Gap &Place, llvm::StringRef Before,
                                   llvm::StringRef Instead, llvm::StringRef After) {
  const Stmt &Lone = *Place.Block.back().Node;
  const std::optional<Span> Body = statementSpan(Place.ast(), Lone);
  const std::optional<Span> Header = spanOf(Place.ast(), headerEnd(*Place.owner(), Lone));
  const std::optional<Span> Owner = spanOf(Place.ast(), Place.owner()->getBeginLoc());
  if (!Body || !Header || !Owner || Header->End > Body->Begin)
    return {};
  const llvm::StringRef Between = Header->slice(Header->End, Body->Begin).text().trim();
  if (Between.contains("#if") || Between.contains("#e"))
    return {};

  const std::string Unit = indentUnit(Place.function());
  const Span Whole = Body->withTrailingComment();
  const std::string Statement = Instead.empty()
                                    ? Whole.dedented()
                                    : (Instead + Whole.slice(Body->End, Whole.End).text()).str();
  std::string Code = bracesStandAlone(Place.function()) ? "\n{\n" : " {\n";
  for (const llvm::StringRef Part : {Before, Between, llvm::StringRef(Statement), After})
    Code += Part.empty() ? "" : indented(Part, Unit) + "\n";
  return {Header->slice(Header->End, Whole.End).replace(Code + "}", Owner->indent())};
}

static std::string onOneLine(llvm::StringRef Code) {
  std::string Line = Code.str();
  std::ranges::replace(Line, '\n', ' ');
  return Line;
}

std::vector<Edit> insertAt(const Gap &Place, llvm::StringRef Code) {
  const auto *Braces = dyn_cast<CompoundStmt>(Place.Block.back().Node);
  if (!Braces)
    return Place.Index == 0 ? addBraces(Place, Code, "", "") : addBraces(Place, "", "", Code);

  const ASTContext &AST = Place.ast();
  const bool AtStart = Place.Index == 0;
  const std::optional<Span> Previous =
      AtStart ? spanOf(AST, Braces->getLBracLoc())
              : statementSpan(AST, *Place.statements()[Place.Index - 1]);
  const std::optional<Span> Next =
      Place.next() ? statementSpan(AST, *Place.next()) : spanOf(AST, Braces->getRBracLoc());
  if (!Previous || !Next || Previous->File != Next->File || Previous->End > Next->Begin)
    return {};
  if (!Previous->endsLine() && Code.contains('#'))
    return {Previous->back().replace("\n" + Code.str() + "\n")};
  if (!Previous->endsLine())
    return {Previous->back().replace(" " + onOneLine(Code))};

  // Directly after the previous statement, so that comments and pragmas stay with the next one,
  // but outside any `#if` that only the previous one is in.
  Span After = Previous->withTrailingComment().back();
  const size_t EndIf = After.slice(After.End, Next->Begin).text().rfind("#endif");
  if (EndIf != llvm::StringRef::npos) {
    const size_t LineEnd = After.Buffer.find_first_of("\r\n", After.End + EndIf);
    After = After.slice(LineEnd, LineEnd);
  }
  const bool LikeNext = Place.next() && Next->startsLine();
  if (Place.statements().empty())
    return {After.replace("\n" + Code.str(), Next->indent().str() + indentUnit(Place.function()))};
  return {After.replace("\n" + Code.str(), (LikeNext ? Next : Previous)->indent())};
}

std::vector<Edit> replaceAt(const Gap &Place, llvm::StringRef Code, size_t Count) {
  if (!isa<CompoundStmt>(Place.Block.back().Node) && Code.contains('\n'))
    return addBraces(Place, "", Code, "");
  const std::optional<Span> First = statementSpan(Place.ast(), *Place.next());
  const std::optional<Span> Last =
      statementSpan(Place.ast(), *Place.statements()[Place.Index + Count - 1]);
  if (!First || !Last || First->File != Last->File)
    return {};
  return {First->slice(First->Begin, Last->End).replace(Code)};
}

std::vector<Edit> moveTo(const Gap &From, const Gap &Place) {
  const std::optional<Span> Text = statementSpan(From.ast(), *From.next());
  if (!Text || !isa<CompoundStmt>(From.Block.back().Node) || !isVisibleAt(*From.next(), Place))
    return {};
  const Span Whole = Text->startsLine() ? Text->withTrailingComment() : *Text;
  const std::vector<Edit> Added = insertAt(Place, Whole.dedented());
  return Added.empty() ? Added : mergeEdits(Added, Whole.remove()).value_or(std::vector<Edit>());
}

} // namespace smem::fixes
