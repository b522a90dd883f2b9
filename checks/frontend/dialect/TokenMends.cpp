#include "checks/frontend/dialect/TokenMends.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

namespace smem {

using namespace clang;

namespace {

/// `%k0` and `%w[name]` are operands with modifiers, as in the host's assembly.
std::string escapeRegisters(llvm::StringRef Literal) {
  std::string Escaped;
  for (; !Literal.empty(); Literal = Literal.drop_front()) {
    if (Literal.starts_with("%%"))
      Escaped += std::exchange(Literal, Literal.drop_front()).front();
    else if (Literal.size() > 2 && Literal[0] == '%' && llvm::isAlpha(Literal[1]) &&
             !llvm::isDigit(Literal[2]) && Literal[2] != '[')
      Escaped += '%';
    Escaped += Literal.front();
  }
  return Escaped;
}

class TokenMender {
public:
  TokenMender(Preprocessor &PP, Omissions Missing) : PP(&PP), Missing(std::move(Missing)) {}

  void operator()(const Token &Lexed) {
    // The watcher is shown the parser's own token, which is the only way to change it in time.
    auto &Next = const_cast<Token &>(Lexed);
    if (Next.is(tok::kw_asm))
      Asm = {/*Inside=*/true};
    else if (Asm.Inside)
      mendAsm(Next);
    else if (Next.is(tok::identifier) && FollowsMemberAccess && startsTemplateCall(Next))
      insertBefore(Next, make(tok::kw_template, Next.getLocation(), "template"));
    else if (!Missing.empty() &&
             Next.isOneOf(tok::identifier, tok::kw_operator, tok::tilde, tok::period))
      supplyOmission(Next);
    FollowsMemberAccess = Next.isOneOf(tok::period, tok::arrow);
  }

private:
  Token make(tok::TokenKind Kind, SourceLocation Where, llvm::StringRef Word = {}) const {
    Token Made;
    Made.startToken();
    Made.setKind(Kind);
    Made.setLocation(Where);
    if (!Word.empty())
      Made.setIdentifierInfo(PP->getIdentifierInfo(Word));
    return Made;
  }

  void insertBefore(Token &Next, llvm::ArrayRef<Token> Inserted) const {
    if (PP->isBacktrackEnabled())
      return; // The parser would see the original again, and the insertion after it.
    auto Rest = std::make_unique<Token[]>(Inserted.size()); // NOLINT(*-avoid-c-arrays)
    *llvm::copy(Inserted.drop_front(), Rest.get()) = Next;
    PP->EnterTokenStream(std::move(Rest), Inserted.size(), /*DisableMacroExpansion=*/true,
                         /*IsReinject=*/true);
    Next = Inserted.front();
  }

  /// Whether `Name` is written as in `Sum<ITEMS>(`. That is no comparison that anyone would write,
  /// so it needs no error, and no second parse, to show that it names a template.
  bool startsTemplateCall(const Token &Name) const {
    const SourceManager &Sources = PP->getSourceManager();
    const char *Text =
        Sources.getCharacterData(Sources.getSpellingLoc(Name.getLocation())) + Name.getLength();
    if (Text[0] != '<' || !isAsciiIdentifierContinue(Text[1]))
      return false;
    ++Text;
    while (isAsciiIdentifierContinue(*Text) || *Text == ':')
      ++Text;
    return Text[0] == '>' && Text[1] == '(';
  }

  void supplyOmission(Token &Next) const {
    const SourceManager &Sources = PP->getSourceManager();
    const SourceLocation Where = Next.getLocation();
    const auto Found = Missing.find(locationOf(Sources, Sources.getSpellingLoc(Where)));
    if (Found == Missing.end())
      return;
    if (Found->second == Omission::Typename)
      return insertBefore(Next, make(tok::kw_typename, Where, "typename"));
    if (Found->second == Omission::Template)
      return insertBefore(Next, make(tok::kw_template, Where, "template"));
    const Token Open = make(tok::l_paren, Where);
    const Token Close = make(tok::r_paren, Where);
    if (Found->second == Omission::ClassOfObject)
      return insertBefore(Next, {make(tok::identifier, Where, "__smem_tidy_class_of"),
                                 make(tok::less, Where), make(tok::kw_decltype, Where, "decltype"),
                                 Open});
    if (Found->second == Omission::ScopeForPeriod) {
      Next.setKind(tok::coloncolon);
      return insertBefore(Next, {Close, make(tok::greater, Where)});
    }
    insertBefore(Next, {make(tok::kw___attribute, Where, "__attribute__"), Open, Open,
                        make(tok::identifier, Where, "host"), make(tok::comma, Where),
                        make(tok::identifier, Where, "device"), Close, Close});
  }

  void mendAsm(Token &Next) {
    const tok::TokenKind Previous = std::exchange(Asm.Previous, Next.getKind());
    Asm.Depth += static_cast<int>(Next.is(tok::l_paren)) - static_cast<int>(Next.is(tok::r_paren));
    Asm.InOperands |= Next.isOneOf(tok::colon, tok::coloncolon);
    Asm.Inside = !Next.isOneOf(tok::semi, tok::eof) && !(Next.is(tok::r_paren) && Asm.Depth == 0);
    if (Next.isNot(tok::string_literal) || Asm.Depth != 1)
      return;
    if (Asm.InOperands) {
      if (Previous == tok::r_paren)
        insertBefore(Next, make(tok::comma, Next.getLocation()));
      return;
    }
    const std::string Literal = PP->getSpelling(Next);
    if (const std::string Escaped = escapeRegisters(Literal); Escaped != Literal)
      PP->CreateString(Escaped, Next, Next.getLocation(), Next.getLocation());
  }

  struct AsmStatement {
    bool Inside = false;
    bool InOperands = false;
    int Depth = 0;
    tok::TokenKind Previous = tok::unknown;
  };

  Preprocessor *PP;
  Omissions Missing;
  AsmStatement Asm;
  bool FollowsMemberAccess = false;
};

/// The start of `A<T>::B::name`, given the place of `name`. Invalid if it is in a macro.
Location startOfQualifiedName(ParsedFile &Parsed, SourceLocation Name) {
  const TextSpan Named = Parsed.text().spanOf(Name);
  if (Name.isMacroID() || Named.Tokens.empty() || !isUserCode(Parsed.sources(), Name))
    return {};
  const RawToken *FileStart = Parsed.text().wholeOf(Named.File).Tokens.begin();
  const RawToken *Start = Named.Tokens.begin();
  while (Start - FileStart >= 2 && std::prev(Start)->Kind == tok::coloncolon) {
    Start = std::prev(Start, 2);
    for (size_t Depth = 0; Start != FileStart && (Depth != 0 || !Start->isWord()); --Start)
      Depth += Start->Text.count('>') - Start->Text.count('<');
  }
  return Parsed.text().locationOf(Named.File, *Start);
}

/// Whether `Name` is the member in `object.name<` or `Class::name<`.
bool isMemberBeforeAngle(ParsedFile &Parsed, SourceLocation Name) {
  const TextSpan Named = Parsed.text().spanOf(Name);
  if (Name.isMacroID() || Named.Tokens.empty() || !isUserCode(Parsed.sources(), Name))
    return false;
  const llvm::ArrayRef<RawToken> All = Parsed.text().wholeOf(Named.File).Tokens;
  const size_t At = Named.Tokens.begin() - All.begin();
  return At > 0 && At + 1 < All.size() && All[At + 1].Kind == tok::less &&
         llvm::is_contained({tok::period, tok::arrow, tok::coloncolon}, All[At - 1].Kind);
}

/// The name that lacks `template`. An error may stand at it, or underline it with its scope.
Location memberTemplateIn(ParsedFile &Parsed, const ParseError &Error) {
  for (const SourceLocation Name : {Error.Where, Error.Range.getEnd()})
    if (!Error.Instantiating.empty() && isMemberBeforeAngle(Parsed, Name))
      return locationOf(Parsed.sources(), Name);
  // Or it stands at the start of the scope, and only quotes the name.
  const TextSpan Start = Parsed.text().spanOf(Parsed.sources().getSpellingLoc(Error.Where));
  if (Error.Id != diag::err_template_kw_missing || Start.Tokens.empty())
    return {};
  const llvm::ArrayRef<RawToken> Rest(Start.Tokens.begin(),
                                      Parsed.text().wholeOf(Start.File).Tokens.end());
  for (const auto [Scope, Name] : llvm::zip(Rest, Rest.drop_front()))
    if (Scope.Kind == tok::coloncolon &&
        llvm::StringRef(Error.Message).ends_with(("'" + Name.Text + "'").str()))
      return Parsed.text().locationOf(Start.File, Name);
  return {};
}

/// The period after the variable that is no constant. Invalid if there is none.
Location periodAfterObjectIn(ParsedFile &Parsed, const ParseError &Error) {
  const TextSpan Object = Parsed.text().spanOf(Error.NotConstant);
  if (Object.Tokens.empty() || Error.NotConstant.isMacroID() ||
      Object.Tokens.end() == Parsed.text().wholeOf(Object.File).Tokens.end() ||
      Object.Tokens.end()->Kind != tok::period)
    return {};
  return Parsed.text().locationOf(Object.File, *Object.Tokens.end());
}

/// A definition with no qualifier after a `__device__` declaration is an overload to Clang.
class SplitFunctions : public DynamicRecursiveASTVisitor {
public:
  bool TraverseStmt(Stmt * /*Body*/) override { return true; }
  bool VisitFunctionDecl(FunctionDecl *Host) override {
    if (!Host->doesThisDeclarationHaveABody() || Host->hasAttr<CUDADeviceAttr>())
      return true;
    for (const NamedDecl *Named :
         Host->getDeclContext()->getRedeclContext()->lookup(Host->getDeclName())) {
      const auto *Device = dyn_cast<FunctionDecl>(Named);
      if (Device != nullptr && Device->hasAttr<CUDADeviceAttr>() && !Device->isDefined() &&
          ASTContext::hasSameType(Device->getType(), Host->getType()))
        Names.emplace_back(Host->getLocation(), Device->getLocation());
    }
    return true;
  }

  std::vector<std::pair<SourceLocation, SourceLocation>> Names;
};

} // namespace

Omissions findOmissions(ParsedFile &Parsed) {
  const SourceManager &Sources = Parsed.sources();
  Omissions Missing;
  SplitFunctions Split;
  Split.TraverseAST(Parsed.ast());
  for (const ParseError &Error : Parsed.errors()) {
    if (const Location Period = periodAfterObjectIn(Parsed, Error); Period.isValid()) {
      Missing[locationOf(Sources, Error.NotConstant)] = Omission::ClassOfObject;
      Missing[Period] = Omission::ScopeForPeriod;
    }
    if (Error.Id == diag::err_typename_missing && !Error.Instantiating.empty())
      Missing[locationOf(Sources, Sources.getSpellingLoc(Error.Where))] = Omission::Typename;
    else if (const Location Member = memberTemplateIn(Parsed, Error); Member.isValid())
      Missing[Member] = Omission::Template;
    else if ((Error.Id == diag::err_cuda_ovl_target ||
              Error.Id == diag::err_member_decl_does_not_match) &&
             !llvm::StringRef(Error.Message).contains("__global__"))
      Split.Names.emplace_back(Error.Where, Error.OtherDeclaration);
  }
  for (const auto &[Name, OtherName] : Split.Names) {
    const Location Later = startOfQualifiedName(Parsed, Name);
    const Location Earlier = startOfQualifiedName(Parsed, OtherName);
    if (Later.isValid() && Earlier.isValid())
      Missing[Later] = Missing[Earlier] = Omission::ExecutionSpace;
  }
  return Missing;
}

void mendTokens(Preprocessor &PP, Omissions Missing) {
  PP.setTokenWatcher(TokenMender(PP, std::move(Missing)));
}

} // namespace smem
