#include "checks/fixes/source/Names.h"
#include "checks/fixes/source/SourceText.h"
#include "checks/fixes/source/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace smem::fixes {

static std::string printType(QualType Type, const ASTContext &AST) {
  return Type.getUnqualifiedType().getAsString(AST.getPrintingPolicy());
}

/// The type parameters of an instantiated function and of its class, by name.
static std::vector<std::pair<std::string, QualType>> typeArguments(const FunctionDecl &Function) {
  std::vector<std::pair<std::string, QualType>> Named;
  const auto Add = [&](const TemplateDecl &Template, const TemplateArgumentList &Arguments) {
    for (const auto [Parameter, Given] :
         llvm::zip(*Template.getTemplateParameters(), Arguments.asArray()))
      if (Given.getKind() == TemplateArgument::Type && Parameter->getIdentifier())
        Named.emplace_back(Parameter->getName(), Given.getAsType());
  };
  for (const DeclContext *Scope = &Function; Scope; Scope = Scope->getParent()) {
    if (const auto *Outer = dyn_cast<FunctionDecl>(Scope); Outer && Outer->getPrimaryTemplate())
      Add(*Outer->getPrimaryTemplate(), *Outer->getTemplateSpecializationArgs());
    if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Scope))
      Add(*Class->getSpecializedTemplate(), Class->getTemplateArgs());
  }
  return Named;
}

std::string spellType(QualType Type, const FunctionDecl &Function) {
  const ASTContext &AST = Function.getASTContext();
  const std::vector Parameters = typeArguments(Function);
  if (const auto *Substituted = dyn_cast<SubstTemplateTypeParmType>(Type))
    if (const llvm::StringRef Name = Substituted->getReplacedParameter()->getName();
        llvm::is_contained(llvm::make_first_range(Parameters), Name))
      return Name.str();
  const bool IsWrittenPlainly = isa<BuiltinType>(Type);
  if (const auto *Alias = dyn_cast<TypedefType>(Type);
      Alias && Alias->getDecl()->getDeclContext() == &Function)
    return printType(Type, AST);
  for (const auto &[Name, Given] : Parameters)
    if (!IsWrittenPlainly && ASTContext::hasSameUnqualifiedType(Type, Given))
      return Name;
  return printType(Type, AST);
}

/// `Value` as its template has it; null if `Function` is no instantiation.
static const Expr *patternOf(const Expr &Value, const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  for (const Expr *Written : nodesIn<Expr>(Pattern ? Pattern->getBody() : nullptr))
    if (Written->getSourceRange() == Value.getSourceRange())
      return Written;
  return nullptr;
}

bool dependsOnTemplate(const Expr &Value, const FunctionDecl &Function) {
  const Expr *Written = patternOf(Value, Function);
  return Written && Written->isValueDependent();
}

std::string spellTypeOf(const Expr &Value, const FunctionDecl &Function) {
  std::string Name = spellType(Value.getType(), Function);
  const Expr *Written = patternOf(Value, Function);
  if (!Written || !Written->isTypeDependent())
    return Name;
  // Arithmetic on a `T` is of another type for some `T`, even where it is a `T` here.
  const bool NamesParameter =
      llvm::is_contained(llvm::make_first_range(typeArguments(Function)), Name) ||
      isa<TypedefType>(Value.getType());
  return NamesParameter && Value.isLValue() ? Name : "";
}

std::vector<const VarDecl *> visibleVariables(const Gap &Place) {
  std::vector<const VarDecl *> Visible(Place.function().param_begin(),
                                       Place.function().param_end());
  for (const Gap &Level : gapsDownTo(Place))
    for (const auto [Index, Statement] : llvm::enumerate(Level.statements()))
      if (&Level.function() == &Place.function() && Index < Level.Index && isa<DeclStmt>(Statement))
        llvm::append_range(Visible, variablesIn(Statement));
  return Visible;
}

bool isVisibleAt(const Stmt &Code, const Gap &Place) {
  const std::vector<const VarDecl *> Visible = visibleVariables(Place);
  return llvm::all_of(nodesIn<DeclRefExpr>(&Code), [&](const DeclRefExpr *Name) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    return !Variable || !Variable->isLocalVarDeclOrParm() || llvm::is_contained(Visible, Variable);
  });
}

bool alsoRunsOnHost(const FunctionDecl &Function) {
  const auto *Host = Function.getAttr<CUDAHostAttr>();
  const auto *Outer = dyn_cast_if_present<FunctionDecl>(Function.getParentFunctionOrMethod());
  return (Host && !Host->isImplicit()) ||
         (Host && Outer && Outer->hasAttr<CUDADeviceAttr>() && alsoRunsOnHost(*Outer));
}

bool isConstexprFunction(const FunctionDecl &Function) {
  return Function.isConstexprSpecified() && !isLambdaCallOperator(&Function);
}

std::string onlyOnDevice(const std::string &Code, const FunctionDecl &Function) {
  return alsoRunsOnHost(Function) ? "#ifdef __CUDA_ARCH__\n" + Code + "\n#endif" : Code;
}

std::string freshName(llvm::StringRef Wanted, const FunctionDecl &Function, const Places &Source) {
  const std::optional<Span> Text = spanOf(Source.ast(), Function.getSourceRange());
  std::string Taken = Text ? Text->text().str() : "";
  for (const Edit &Change : Source.applied())
    if (Text && Change.File == Text->File && Change.Offset >= Text->Begin &&
        Change.Offset < Text->End)
      Taken += " " + Change.Text;
  std::string Name = Wanted.str();
  for (unsigned Number = 2; countWord(Taken, Name) != 0; ++Number)
    Name = (Wanted + llvm::Twine(Number)).str();
  return Name;
}

static void addConstant(Vocabulary &Words, const std::string &Name, std::optional<int64_t> Value) {
  // Larger numbers are masks and sentinels.
  constexpr int64_t LargestSize = 1 << 20;
  if (Value && *Value > 1 && *Value <= LargestSize && !Name.empty() && !isDigit(Name.front()) &&
      std::ranges::count(Words.Constants, Name, &NamedConstant::Name) == 0)
    Words.Constants.push_back({asOperand(Name), *Value});
}

/// Whether `Name` means the same at `Place`, or, if that is invalid, outside `Kernel` altogether.
static bool isUsableAt(const Expr &Name, const FunctionDecl &Kernel, SourceLocation Place) {
  const SourceManager &Sources = Kernel.getASTContext().getSourceManager();
  if (isa<IntegerLiteral>(Name))
    return Name.getBeginLoc().isMacroID();
  if (isa<SubstNonTypeTemplateParmExpr>(Name))
    return Place.isValid();
  const auto *Use = dyn_cast<DeclRefExpr>(&Name);
  if (!Use || Sources.isInSystemHeader(Use->getDecl()->getLocation()))
    return false;
  if (Place.isInvalid())
    return Use->getDecl()->getDeclContext()->getRedeclContext()->isFileContext();
  return Sources.isBeforeInTranslationUnit(Use->getDecl()->getLocation(), Place);
}

static void addConstants(Vocabulary &Words, const FunctionDecl &Kernel, SourceLocation Place) {
  const ASTContext &AST = Kernel.getASTContext();
  // A constant that takes part in an index is the likeliest to bound it.
  std::vector<const Stmt *> Roots;
  llvm::append_range(Roots, nodesIn<ArraySubscriptExpr>(Kernel.getBody()));
  Roots.push_back(Kernel.getBody());
  for (const Stmt *Root : Roots)
    for (const Expr *Name : nodesIn<Expr>(Root))
      if (isUsableAt(*Name, Kernel, Place))
        addConstant(Words, textOf(AST, *Name), constantValue(*Name, AST));
}

/// Whether a template argument is a number, or a class that may hold some.
static bool takesSizesFromTemplate(const FunctionDecl &Kernel) {
  const TemplateArgumentList *Actual = Kernel.getTemplateSpecializationArgs();
  return Actual && llvm::any_of(Actual->asArray(), [](const TemplateArgument &Given) {
           if (Given.getKind() == TemplateArgument::Integral)
             return !Given.getIntegralType()->isBooleanType();
           return Given.getKind() != TemplateArgument::Type ||
                  isa_and_present<ClassTemplateSpecializationDecl>(
                      Given.getAsType()->getAsRecordDecl());
         });
}

Vocabulary kernelVocabulary(const FunctionDecl &Kernel, SourceLocation Place) {
  Vocabulary Words{.OnHost = false, .NumbersVary = takesSizesFromTemplate(Kernel)};
  addConstants(Words, Kernel, Place);
  return Words;
}

std::vector<NamedConstant> stageCounts(const FunctionDecl &Kernel) {
  const ASTContext &AST = Kernel.getASTContext();
  Vocabulary Words;
  const auto Add = [&](const Expr *Count) {
    if (Count)
      addConstant(Words, textOf(AST, *Count), constantValue(*Count, AST));
  };
  for (const VarDecl *Variable : variablesIn(Kernel.getBody()))
    if (const auto Array =
            Variable->getTypeSourceInfo()->getTypeLoc().getAsAdjusted<ArrayTypeLoc>();
        Array && Variable->hasAttr<CUDASharedAttr>())
      Add(Array.getSizeExpr());
  for (const BinaryOperator *Remainder : nodesIn<BinaryOperator>(Kernel.getBody()))
    Add(Remainder->getOpcode() == BO_Rem ? Remainder->getRHS() : nullptr);
  return Words.Constants;
}

llvm::ArrayRef<TemplateArgumentLoc> writtenArguments(const FunctionDecl &Kernel,
                                                     const Stmt &Launch) {
  for (const Expr *Node : nodesIn<Expr>(&Launch)) {
    if (const auto *Use = dyn_cast<DeclRefExpr>(Node);
        Use && Use->getDecl()->getDeclName() == Kernel.getDeclName())
      return Use->template_arguments();
    if (const auto *Use = dyn_cast<OverloadExpr>(Node);
        Use && Use->getName() == Kernel.getDeclName())
      return Use->template_arguments();
  }
  return {};
}

Vocabulary hostVocabulary(const FunctionDecl &Kernel, const FunctionDecl &Host,
                          const Stmt &Launch) {
  const ASTContext &AST = Kernel.getASTContext();
  Vocabulary Words{.NumbersVary = Host.isTemplated() && takesSizesFromTemplate(Kernel) &&
                                  anyNode(&Launch, [](const Stmt &Node) {
                                    const auto *Value = dyn_cast<Expr>(&Node);
                                    return Value && Value->isTypeDependent();
                                  })};
  const TemplateArgumentList *Actual = Kernel.getTemplateSpecializationArgs();
  for (const auto [Written, Given] :
       llvm::zip(writtenArguments(Kernel, Launch),
                 Actual ? Actual->asArray() : llvm::ArrayRef<TemplateArgument>())) {
    const std::optional<Span> Text = spanOf(AST, Written.getSourceRange());
    if (Text && Given.getKind() == TemplateArgument::Type)
      Words.Types.emplace(printType(Given.getAsType(), AST), Text->text());
    if (Text && Given.getKind() == TemplateArgument::Integral)
      addConstant(Words, Text->text().str(), Given.getAsIntegral().tryExtValue());
  }
  if (const FunctionTemplateDecl *Template = Host.getDescribedFunctionTemplate();
      Template && Actual)
    for (const FunctionDecl *Instance : Template->specializations())
      for (const auto &[Name, Given] : typeArguments(*Instance))
        Words.Types.emplace(printType(Given, AST), Name);
  addConstants(Words, Kernel, SourceLocation());
  return Words;
}

} // namespace smem::fixes
