#include "checks/frontend/lowering/SpelledArguments.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSwitch.h"

namespace smem {

using namespace clang;

namespace {

NamedDecl *declarationNamed(ASTContext &AST, llvm::StringRef Name) {
  const DeclContextLookupResult Found = AST.getTranslationUnitDecl()->lookup(&AST.Idents.get(Name));
  return Found.empty() ? nullptr : Found.front();
}

/// `Tokens` follow the `<`. Each argument is a run of tokens.
std::vector<llvm::ArrayRef<RawToken>> splitArguments(llvm::ArrayRef<RawToken> Tokens) {
  std::vector<llvm::ArrayRef<RawToken>> Arguments;
  const RawToken *Begin = Tokens.begin();
  int Depth = 0;
  for (const RawToken &Token : Tokens) {
    if (Token.Kind == tok::semi)
      return {};
    Depth += static_cast<int>(Token.Text == "<" || Token.Text == "(");
    Depth -= static_cast<int>(Token.Text.count('>') + Token.Text.count(')'));
    if (Depth < 0 || (Depth == 0 && Token.Kind == tok::comma)) {
      Arguments.emplace_back(Begin, &Token);
      Begin = &Token + 1;
    }
    if (Depth < 0)
      break;
  }
  return Arguments;
}

std::optional<int64_t> valueOf(const NamedDecl *Constant) {
  if (const auto *Enumerator = dyn_cast_or_null<EnumConstantDecl>(Constant))
    return Enumerator->getInitVal().tryExtValue();
  const auto *Variable = dyn_cast_or_null<VarDecl>(Constant);
  if (Variable == nullptr || Variable->isInvalidDecl() || Variable->getInit() == nullptr ||
      Variable->getInit()->isValueDependent() || !Variable->getType().isConstQualified())
    return std::nullopt;
  const APValue *Value = Variable->evaluateValue();
  return Value != nullptr && Value->isInt() ? Value->getInt().tryExtValue() : std::nullopt;
}

std::optional<int64_t> integerNamed(ParsedFile &Parsed, llvm::StringRef Word) {
  Preprocessor &PP = Parsed.preprocessor();
  const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Word));
  const std::string Text = Macro != nullptr && Macro->getNumTokens() == 1
                               ? PP.getSpelling(Macro->tokens().front())
                               : Word.str();
  if (Text == "true" || Text == "false")
    return Text == "true" ? 1 : 0;
  if (int64_t Value = 0; !llvm::StringRef(Text).rtrim("uUlL").getAsInteger(0, Value))
    return Value;
  return valueOf(declarationNamed(Parsed.ast(), Text));
}

TemplateArgument argumentFor(ParsedFile &Parsed, const NamedDecl &Parameter, llvm::StringRef Word) {
  if (const auto *Constant = dyn_cast<NonTypeTemplateParmDecl>(&Parameter)) {
    const std::optional<int64_t> Value = integerNamed(Parsed, Word);
    return Value ? integerArgument(Parsed.ast(), Constant->getType(), *Value) : TemplateArgument();
  }
  const QualType Type = typeNamed(Parsed.ast(), Word);
  return isa<TemplateTypeParmDecl>(Parameter) && !Type.isNull() ? Type : TemplateArgument();
}

} // namespace

QualType typeNamed(ASTContext &AST, llvm::StringRef Name) {
  if (const auto *Type = dyn_cast_or_null<TypeDecl>(declarationNamed(AST, Name)))
    return Type->isInvalidDecl() ? QualType() : QualType(AST.getCanonicalTypeDeclType(Type));
  return llvm::StringSwitch<QualType>(Name)
      .Case("float", AST.FloatTy)
      .Case("double", AST.DoubleTy)
      .Case("int", AST.IntTy)
      .Case("unsigned", AST.UnsignedIntTy)
      .Case("long", AST.LongTy)
      .Case("short", AST.ShortTy)
      .Case("char", AST.CharTy)
      .Case("bool", AST.BoolTy)
      .Default({});
}

TemplateArgument integerArgument(ASTContext &AST, QualType Type, int64_t Value) {
  if (!Type->isIntegralOrEnumerationType())
    Type = AST.IntTy; // For `auto`, or a type that is itself a parameter.
  return {AST, AST.MakeIntValue(Value, Type), Type};
}

std::vector<std::vector<TemplateArgument>> spelledArguments(ParsedFile &Parsed,
                                                            const TemplateDecl &Template) {
  const llvm::ArrayRef<const NamedDecl *> Parameters = Template.getTemplateParameters()->asArray();
  std::vector<std::vector<TemplateArgument>> Spelled(Parameters.size());
  const std::string Name = Template.getNameAsString();
  for (const std::string &File : Parsed.facts().UserFiles) {
    if (!Parsed.text().contentsOf(File).contains(Name))
      continue;
    for (auto Rest = Parsed.text().wholeOf(File).Tokens; Rest.size() > 2;
         Rest = Rest.drop_front()) {
      if (Rest[0].Text != Name || Rest[1].Kind != tok::less)
        continue;
      const auto Written = splitArguments(Rest.drop_front(2));
      for (const auto &[Parameter, Tokens, Known] : llvm::zip(Parameters, Written, Spelled)) {
        const TemplateArgument Argument = Tokens.size() == 1
                                              ? argumentFor(Parsed, *Parameter, Tokens[0].Text)
                                              : TemplateArgument();
        const auto Same = [&](const auto &Other) { return Argument.structurallyEquals(Other); };
        if (!Argument.isNull() && llvm::none_of(Known, Same))
          Known.push_back(Argument);
      }
    }
  }
  return Spelled;
}

} // namespace smem
