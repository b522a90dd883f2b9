#include "checks/frontend/lowering/ArgumentCandidates.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/lowering/SpelledArguments.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Sema/Sema.h"

namespace smem {

using namespace clang;

namespace {

/// Block sizes and tile sides first, then vector widths and stage counts.
constexpr std::array<int64_t, 9> PlausibleIntegers = {32, 64, 128, 16, 8, 4, 256, 2, 1};

/// A traits class may take another, but a longer chain is likelier to be a cycle.
constexpr unsigned MaxClassDepth = 2;

/// A library of templates has thousands of classes with the same members, each dear to instantiate.
constexpr unsigned MaxClassesTried = 48;

class ClassCollector : public DynamicRecursiveASTVisitor {
public:
  bool TraverseStmt(Stmt * /*Body*/) override { return true; }
  bool VisitCXXRecordDecl(CXXRecordDecl *Class) override {
    if (Class->isThisDeclarationADefinition() && !Class->isInvalidDecl() &&
        Class->getDeclContext()->getRedeclContext()->isFileContext() &&
        !isa<ClassTemplatePartialSpecializationDecl>(Class))
      Classes.push_back(Class);
    return true;
  }

  std::vector<CXXRecordDecl *> Classes;
};

bool hasDefault(const NamedDecl &Parameter) {
  if (const auto *Type = dyn_cast<TemplateTypeParmDecl>(&Parameter))
    return Type->hasDefaultArgument();
  if (const auto *Constant = dyn_cast<NonTypeTemplateParmDecl>(&Parameter))
    return Constant->hasDefaultArgument();
  return cast<TemplateTemplateParmDecl>(Parameter).hasDefaultArgument();
}

std::vector<TemplateArgument> constants(ASTContext &AST, const NonTypeTemplateParmDecl &Parameter) {
  const QualType Type = Parameter.getType();
  std::vector<int64_t> Values;
  if (Type->isBooleanType()) {
    Values = {1, 0};
  } else if (const EnumDecl *Enumeration = Type->getAsEnumDecl()) {
    for (const EnumConstantDecl *Enumerator : Enumeration->enumerators())
      Values.push_back(Enumerator->getInitVal().getExtValue());
  } else {
    llvm::append_range(Values, PlausibleIntegers);
  }
  std::vector<TemplateArgument> Arguments;
  for (const int64_t Value : Values)
    Arguments.push_back(integerArgument(AST, Type, Value));
  return Arguments;
}

/// What the text asks of `Parameter`: `P::member`, or `p.member` and `p(...)` for a `P p`.
std::vector<DeclarationName> membersAskedOf(ASTContext &AST, llvm::ArrayRef<RawToken> Tokens,
                                            llvm::StringRef Parameter) {
  std::vector<DeclarationName> Members;
  std::set<llvm::StringRef> Objects;
  for (llvm::StringRef Before; Tokens.size() > 3; Before = Tokens.consume_front().Text) {
    const RawToken &Next = Tokens[1].Text == "&" ? Tokens[2] : Tokens[1];
    const bool IsObject = Objects.contains(Tokens[0].Text) && Before != Parameter;
    const bool IsParameter = Tokens[0].Text == Parameter;
    if ((IsParameter && Next.Text == "::") || (IsObject && Next.Text == "."))
      Members.emplace_back(&AST.Idents.get(Tokens[Tokens[2].Text == "template" ? 3 : 2].Text));
    else if (IsObject && Next.Text == "(")
      Members.push_back(AST.DeclarationNames.getCXXOperatorName(OO_Call));
    else if (IsParameter && Next.isWord())
      Objects.insert(Next.Text);
  }
  return Members;
}

bool hasMember(const CXXRecordDecl &Class, DeclarationName Member) {
  return !Class.lookup(Member).empty() ||
         llvm::any_of(Class.bases(), [&](const CXXBaseSpecifier &Base) {
           const CXXRecordDecl *Inherited = Base.getType()->getAsCXXRecordDecl();
           return Inherited == nullptr || !Inherited->hasDefinition() ||
                  hasMember(*Inherited->getDefinition(), Member);
         });
}

} // namespace

ArgumentCandidates::ArgumentCandidates(ParsedFile &Parsed) : Parsed(Parsed) {
  ClassCollector Collector;
  Collector.TraverseAST(Parsed.ast());
  Classes = std::move(Collector.Classes);
}

std::vector<ParameterCandidates> ArgumentCandidates::of(const TemplateDecl &Template,
                                                        unsigned Depth) {
  std::vector<std::vector<TemplateArgument>> Spelled = spelledArguments(Parsed, Template);
  llvm::ArrayRef<const NamedDecl *> Parameters = Template.getTemplateParameters()->asArray();
  while (!Parameters.empty() && Spelled[Parameters.size() - 1].empty() &&
         (Parameters.back()->isParameterPack() || hasDefault(*Parameters.back())))
    Parameters = Parameters.drop_back();

  std::vector<ParameterCandidates> All;
  for (const auto &[Parameter, Given] : llvm::zip(Parameters, Spelled)) {
    ParameterCandidates &Found = All.emplace_back(Parameter->getName(), Given, !Given.empty());
    if (Found.AreSpelled)
      continue;
    if (const auto *Constant = dyn_cast<NonTypeTemplateParmDecl>(Parameter))
      Found.Arguments = constants(Parsed.ast(), *Constant);
    else if (isa<TemplateTypeParmDecl>(Parameter))
      Found.Arguments = types(Template, Found.Name, Depth);
    else
      for (const CXXRecordDecl *Class : Classes)
        if (ClassTemplateDecl *Generic = Class->getDescribedClassTemplate())
          Found.Arguments.emplace_back(TemplateName(Generic));
  }
  return All;
}

std::vector<TemplateArgument> ArgumentCandidates::types(const TemplateDecl &Template,
                                                        llvm::StringRef Parameter, unsigned Depth) {
  ASTContext &AST = Parsed.ast();
  const std::vector<DeclarationName> Members = membersAskedOf(
      AST, Parsed.text().spanOf(Template.getTemplatedDecl()->getSourceRange()).Tokens, Parameter);
  std::vector<TemplateArgument> Arguments;
  for (CXXRecordDecl *Class : Classes) {
    if (Members.empty() ||
        !llvm::all_of(Members, [&](DeclarationName Member) { return hasMember(*Class, Member); }))
      continue;
    if (ClassTemplateDecl *Generic = Class->getDescribedClassTemplate())
      llvm::append_range(Arguments, instancesOf(*Generic, Depth + 1));
    else
      Arguments.emplace_back(AST.getCanonicalTagType(Class));
  }
  if (!Arguments.empty())
    return Arguments;
  constexpr std::array<llvm::StringLiteral, 5> Scalars = {"float", "__half", "int", "__nv_bfloat16",
                                                          "uint8_t"};
  constexpr std::array<llvm::StringLiteral, 3> Vectors = {"float4", "__half2", "int4"};
  for (const llvm::StringRef Name : Members.empty() ? llvm::ArrayRef(Scalars) : Vectors)
    if (const QualType Type = typeNamed(AST, Name); !Type.isNull())
      Arguments.emplace_back(Type);
  return Arguments;
}

/// Tries each parameter's first candidate, then each one's second, and so on.
std::vector<TemplateArgument> ArgumentCandidates::instancesOf(ClassTemplateDecl &Class,
                                                              unsigned Depth) {
  if (const auto Known = Instantiated.find(&Class); Known != Instantiated.end())
    return Known->second;
  if (Depth > MaxClassDepth || Instantiated.size() >= MaxClassesTried)
    return {};
  Sema &Actions = Parsed.sema();
  const SourceLocation Where = Class.getLocation();
  const std::vector<ParameterCandidates> Parameters = of(Class, Depth);
  std::vector<TemplateArgument> Instances;
  for (size_t Choice = 0; Choice < PlausibleIntegers.size(); ++Choice) {
    TemplateArgumentListInfo Arguments(Where, Where);
    for (const ParameterCandidates &Parameter : Parameters)
      if (!Parameter.Arguments.empty())
        Arguments.addArgument(Actions.getTrivialTemplateArgumentLoc(
            Parameter.Arguments[Choice % Parameter.Arguments.size()], {}, Where));
    const size_t ErrorsBefore = Parsed.errors().size();
    const QualType Type =
        Actions.CheckTemplateIdType(ElaboratedTypeKeyword::None, TemplateName(&Class), Where,
                                    Arguments, /*Scope=*/nullptr, /*ForNestedNameSpecifier=*/false);
    if (!Type.isNull() && Actions.isCompleteType(Where, Type) &&
        Parsed.errors().size() == ErrorsBefore)
      Instances.emplace_back(Type.getCanonicalType());
  }
  return Instantiated[&Class] = Instances;
}

} // namespace smem
