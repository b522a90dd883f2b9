#include "checks/frontend/dialect/Placeholders.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace smem {

using namespace clang;

static constexpr llvm::StringLiteral AnyType = "$t";
static constexpr llvm::StringLiteral AnyValue = "$v";
static constexpr llvm::StringLiteral AnyFunction = "$f";
static constexpr llvm::StringLiteral AnyStatement = "$s";
static constexpr llvm::StringLiteral AnyMember = "$";
static constexpr llvm::StringLiteral ClassOfValues = "__smem_tidy_value";

namespace {

/// Respells names in one file.
class Respeller {
public:
  Respeller(TextSpan Text, std::vector<Edit> &Edits)
      : File(std::move(Text.File)), Tokens(Text.Tokens), Edits(Edits) {}

  void respellAt(unsigned Offset, const ParseError &Error) {
    size_t At = std::ranges::find(Tokens, Offset, &RawToken::Offset) - Tokens.begin();
    if (!isWord(At))
      return;
    if (isMember(At)) {
      // A member that a real class lacks is an error of another kind.
      const llvm::StringRef Message = Error.Message;
      if (Message.contains(AnyType) || Message.contains(ClassOfValues))
        for (; isWord(At) && isMember(At); At += 2)
          replace(At, endOfName(At), AnyMember);
    } else if (is(At + 1, tok::coloncolon) && !is(At - 1, tok::coloncolon)) {
      respellScope(Tokens[At].Text);
    } else {
      while (is(At - 1, tok::coloncolon) && isWord(At - 2))
        At -= 2;
      respell(At, Error.lacksType());
    }
  }

private:
  bool is(size_t At, tok::TokenKind Kind) const {
    return At < Tokens.size() && Tokens[At].Kind == Kind;
  }
  bool isWord(size_t At) const { return is(At, tok::raw_identifier); }
  bool isMember(size_t At) const { return is(At - 1, tok::period) || is(At - 1, tok::arrow); }
  bool isAnyOf(size_t At, std::initializer_list<llvm::StringRef> Texts) const {
    return At < Tokens.size() && llvm::is_contained(Texts, Tokens[At].Text);
  }

  /// After an error Clang skips ahead, and so would show the next use only in another parse.
  void respellScope(llvm::StringRef Scope) {
    if (!Scopes.insert(Scope).second)
      return;
    for (size_t At = 0; At < Tokens.size(); ++At)
      if (Tokens[At].Text == Scope && is(At + 1, tok::coloncolon) && !is(At - 1, tok::coloncolon))
        respell(At, /*IsType=*/false);
  }

  /// Past its scopes and template arguments. A comparison has a space before its `<`.
  size_t endOfName(size_t At) const {
    size_t End = At + 1;
    if (is(End, tok::less) && Tokens[End].Offset == Tokens[At].end()) {
      size_t Depth = 1;
      size_t Next = End + 1;
      for (; Depth != 0 && Next < Tokens.size() && !isAnyOf(Next, {";", "{", "&&", "||"}); ++Next)
        if (isAnyOf(Next, {"<", ">", ">>"}))
          Depth =
              is(Next, tok::less) ? Depth + 1 : Depth - std::min(Depth, Tokens[Next].Text.size());
      if (Depth == 0)
        End = Next;
    }
    return is(End, tok::coloncolon) && isWord(End + 1) ? endOfName(End + 1) : End;
  }

  void respell(size_t At, bool IsType) {
    const size_t End = endOfName(At);
    const bool StartsStatement = At == 0 || isAnyOf(At - 1, {";", "{", "}", ")", "else"});
    // A macro may return, loop or declare.
    if (StartsStatement && End == At + 1 && llvm::none_of(Tokens[At].Text, llvm::isLower) &&
        !isWord(End))
      return;
    const bool IsDeclarator =
        isAnyOf(End, {"*", "&"}) &&
        (StartsStatement || isAnyOf(End + 1, {">", ")", ",", "__restrict__"}));
    const bool IsArgument = isAnyOf(At - 1, {"<", ","}) && isAnyOf(End, {">", ">>"});
    const bool IsAlias = is(At - 1, tok::equal) && isAnyOf(At - 3, {"using"});
    if (is(End, tok::l_paren))
      replace(At, End, StartsStatement ? AnyStatement : AnyFunction);
    else if (IsType || IsDeclarator || IsArgument || IsAlias || isWord(End) ||
             is(End, tok::l_brace) || isAnyOf(At - 1, {"const", "typedef", "typename"}) ||
             isParameterType(At, End))
      replace(At - (isAnyOf(At - 1, {"typename"}) ? 1 : 0), End, AnyType);
    else if (!StartsStatement || !is(End, tok::semi))
      replace(At, End, AnyValue);
  }

  /// As in `void f(T *name)`, where the word before `f` tells a declaration from a call.
  bool isParameterType(size_t At, size_t End) const {
    if (!isAnyOf(At - 1, {"(", ","}) || !isAnyOf(End, {"*", "&"}))
      return false;
    for (int Depth = 0; At != 0 && Depth >= 0 && !is(At, tok::semi);) {
      --At;
      Depth += static_cast<int>(is(At, tok::r_paren)) - static_cast<int>(is(At, tok::l_paren));
    }
    return isWord(At - 1) && !isAnyOf(At - 2, {"return", "else"}) &&
           (isWord(At - 2) || isAnyOf(At - 2, {">", ")"}));
  }

  void replace(size_t At, size_t End, llvm::StringRef Placeholder) {
    const unsigned Offset = Tokens[At].Offset;
    const llvm::StringRef Written(Tokens[At].Text.begin(), Tokens[End - 1].end() - Offset);
    const auto Overlaps = [&](const Edit &Other) {
      return Other.File == File && Other.Offset < Offset + Written.size() &&
             Offset < Other.Offset + Other.Length;
    };
    if (Written.size() < Placeholder.size() || llvm::any_of(Edits, Overlaps))
      return;
    std::string Text = Written.str();
    llvm::replace_copy_if(
        Written, Text.begin(),
        [](char Each) { return Each != '\n' && Each != '\r' && Each != '\\'; }, ' ');
    Edits.push_back({File, Offset, static_cast<unsigned>(Written.size()),
                     Text.replace(0, Placeholder.size(), Placeholder)});
  }

  std::string File;
  llvm::ArrayRef<RawToken> Tokens;
  std::vector<Edit> &Edits;
  llvm::StringSet<> Scopes;
};

/// Stops at the first.
class SizeFinder : public DynamicRecursiveASTVisitor {
public:
  SizeFinder() { ShouldVisitTemplateInstantiations = true; }

  bool VisitUnaryExprOrTypeTraitExpr(UnaryExprOrTypeTraitExpr *Size) override {
    return !holdsPlaceholder(Size->getTypeOfArgument());
  }
};

} // namespace

bool addPlaceholders(ParsedFile &Parsed, Respell Side, std::vector<Edit> &Edits) {
  const SourceManager &Sources = Parsed.sources();
  const size_t Known = Edits.size();
  std::map<std::string, Respeller> ByFile;
  for (const ParseError &Error : Parsed.errors()) {
    const SourceLocation Where = Sources.getSpellingLoc(Error.Where);
    if ((Error.InHostFunction && Side == Respell::DeviceCode) || !Error.lacksName() ||
        !isUserCode(Sources, Where))
      continue;
    const std::string File = locationOf(Sources, Where).File;
    ByFile.try_emplace(File, Parsed.text().wholeOf(File), Edits)
        .first->second.respellAt(Sources.getFileOffset(Where), Error);
  }
  return Edits.size() != Known;
}

std::vector<Edit> withPlaceholders(llvm::ArrayRef<Edit> Edits, llvm::ArrayRef<Edit> Placeholders) {
  std::vector<Edit> Sorted = Edits.vec();
  llvm::sort(Sorted);
  std::vector<Edit> All = Sorted;
  for (Edit Name : Placeholders) {
    bool IsInEdit = false;
    for (const Edit &Before : Sorted)
      if (Before.File == Name.File && Before.Offset < Name.Offset + Name.Length && !IsInEdit) {
        IsInEdit = Name.Offset < Before.Offset + Before.Text.size();
        Name.Offset += Before.Length - Before.Text.size();
      }
    if (!IsInEdit)
      All.push_back(std::move(Name));
  }
  return All;
}

bool measuresPlaceholder(ParsedFile &Parsed) { return !SizeFinder().TraverseAST(Parsed.ast()); }

bool isPlaceholder(const FunctionDecl &Function) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Function.getLexicalDeclContext());
  const IdentifierInfo *Name =
      (Class != nullptr ? cast<NamedDecl>(Class) : &Function)->getIdentifier();
  return Name != nullptr &&
         llvm::is_contained<llvm::StringRef>({AnyType, AnyFunction, AnyStatement, ClassOfValues},
                                             Name->getName());
}

bool holdsPlaceholder(QualType Type) {
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr : Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (Class == nullptr || !Class->hasDefinition())
    return false;
  return Class->getName() == AnyType ||
         llvm::any_of(Class->fields(),
                      [](const FieldDecl *Field) { return holdsPlaceholder(Field->getType()); }) ||
         llvm::any_of(Class->bases(), [](const CXXBaseSpecifier &Base) {
           return holdsPlaceholder(Base.getType());
         });
}

bool isUnknownEffect(const Decl &Called) {
  const auto *Function = dyn_cast<FunctionDecl>(&Called);
  return Function != nullptr && Function->getIdentifier() != nullptr &&
         llvm::is_contained({"__smem_tidy_unknown", "__smem_tidy_may_wait"}, Function->getName());
}

} // namespace smem
