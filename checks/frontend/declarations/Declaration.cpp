// smem-declaration: a declaration cannot mean what it says.

#include "checks/frontend/declarations/DeclarationText.h"
#include "checks/frontend/declarations/SourceRules.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/DiagnosticSema.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

using namespace clang;
using llvm::formatv;

namespace {

/// An invalid declaration's own type may have been replaced.
QualType writtenType(const VarDecl &Variable) {
  const TypeSourceInfo *Written = Variable.getTypeSourceInfo();
  return Written != nullptr ? Written->getType() : Variable.getType();
}

const Expr *runTimeBound(const VarDecl &Variable) {
  for (const ArrayType *Array = writtenType(Variable)->getAsArrayTypeUnsafe(); Array != nullptr;
       Array = Array->getElementType()->getAsArrayTypeUnsafe())
    if (const auto *Open = dyn_cast<VariableArrayType>(Array))
      if (Open->getSizeExpr() != nullptr && !Open->getSizeExpr()->containsErrors())
        return Open->getSizeExpr()->IgnoreParenImpCasts();
  return nullptr;
}

class DeclarationChecker {
public:
  DeclarationChecker(ParsedFile &Parsed, const SharedCode &Code,
                     const SharedCode::Declaration &Declared)
      : Parsed(Parsed), Code(Code), Declared(Declared), Variable(*Declared.Variable),
        Name(Variable.getName()) {}

  std::optional<SourceFinding> checkShared() {
    if (const Expr *Bound = runTimeBound(Variable))
      return runTimeShared(*Bound);
    if (const ParseError *Clash = errorHere(
            {diag::err_redeclaration_different_type, diag::err_redefinition_different_type});
        Clash != nullptr && Variable.hasExternalStorage())
      return twoTypes(*Clash);
    if (errorHere({diag::err_typecheck_incomplete_array_needs_initializer}) != nullptr)
      return missingExtern();
    if (errorHere({diag::err_shared_var_init}) != nullptr)
      return initializer();
    if (Variable.hasExternalStorage() && !Variable.isInvalidDecl() && !isOpenArray(Variable) &&
        !isDefinedElsewhere())
      return externWithSize();
    return std::nullopt;
  }

  std::optional<SourceFinding> checkLocal() {
    const Expr *Bound = runTimeBound(Variable);
    if (Bound == nullptr)
      return std::nullopt;
    return withConstantBound(
        teach(formatv("the bound '{0}' of '{1}' is not a compile-time constant, and device code "
                      "has no variable-length arrays",
                      spell(*Bound), Name),
              formatv("give '{0}' a constant bound, such as a template parameter or the largest "
                      "that can occur; for an array that the block shares, write 'extern "
                      "__shared__ {1} {0}[];' and pass its bytes at the launch",
                      Name, elementType())),
        *Bound);
  }

private:
  /// A type that is a template parameter may turn out to be one.
  static bool isOpenArray(const VarDecl &Candidate) {
    const QualType Type = Candidate.getType();
    const auto *Sized = dyn_cast_or_null<DependentSizedArrayType>(Type->getAsArrayTypeUnsafe());
    return Type->isIncompleteArrayType() || (Sized != nullptr && Sized->getSizeExpr() == nullptr) ||
           (Type->isDependentType() && !Type->isArrayType() && !Type->isPointerType());
  }

  /// As in a header's `extern` for a variable that this file defines.
  bool isDefinedElsewhere() const {
    return llvm::any_of(Variable.redecls(),
                        [](const VarDecl *Other) { return !Other->hasExternalStorage(); });
  }

  const ParseError *errorHere(std::initializer_list<unsigned> Ids) const {
    for (const ParseError &Error : Parsed.errors())
      if (!Error.FromGuess && Error.Where == Variable.getLocation() &&
          llvm::is_contained(Ids, Error.Id))
        return &Error;
    return nullptr;
  }

  std::string elementType() const {
    return Parsed.ast()
        .getBaseElementType(writtenType(Variable))
        .getAsString(Parsed.ast().getPrintingPolicy());
  }

  std::string spell(const Expr &Value) const {
    std::string Spelling;
    llvm::raw_string_ostream Out(Spelling);
    Value.printPretty(Out, nullptr, Parsed.ast().getPrintingPolicy());
    return Spelling;
  }

  SourceFinding teach(std::string Message, std::string Advice) const {
    SourceFinding Found = findingOn(Declared, Check::Declaration, std::move(Message));
    Found.Reported.Notes.push_back({Found.Reported.Where, std::move(Advice)});
    return Found;
  }

  /// The text, if it declares this variable alone.
  std::optional<DeclarationText> soleText() const {
    std::optional<DeclarationText> Text = DeclarationText::of(Parsed, Variable);
    return Text && !Text->declaresOthers() ? Text : std::nullopt;
  }

  /// Proposes `const` for a bound such as `int n = 64`. It will not compile if `n` changes.
  SourceFinding withConstantBound(SourceFinding Found, const Expr &Bound) const {
    const auto *Reference = dyn_cast<DeclRefExpr>(&Bound);
    const auto *Count = Reference != nullptr ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
    if (Count == nullptr || !Count->isLocalVarDecl() || !Count->hasInit() ||
        Count->getInit()->isValueDependent() ||
        !Count->getInit()->isIntegerConstantExpr(Parsed.ast()))
      return Found;
    Found.Reported.Notes.front() = {
        locationOf(Parsed.sources(), Count->getLocation()),
        formatv("if '{0}' never changes, declare it 'const'", Count->getName())};
    if (const auto Text = DeclarationText::of(Parsed, *Count))
      Found.Reported.Fix = {Text->insertAt(Text->tokens().front().Offset, "const ")};
    return Found;
  }

  SourceFinding runTimeShared(const Expr &Bound) const {
    return withConstantBound(
        teach(formatv("the bound '{0}' of __shared__ array '{1}' is not a compile-time constant",
                      spell(Bound), Name),
              formatv("write 'extern __shared__ {0} {1}[];' and give its size in bytes as the "
                      "launch's third argument, as in <<<grid, block, count * sizeof({0})>>>",
                      elementType(), Name)),
        Bound);
  }

  SourceFinding missingExtern() const {
    SourceFinding Found =
        teach(formatv("__shared__ array '{0}' has no size", Name),
              formatv("for an array that the launch sizes, write 'extern __shared__ {0} "
                      "{1}[];'",
                      elementType(), Name));
    if (const auto Text = soleText())
      Found.Reported.Fix = {Text->insertAt(Text->tokens().front().Offset, "extern ")};
    return Found;
  }

  SourceFinding twoTypes(const ParseError &Clash) const {
    const std::string Bytes = (Name + "_bytes").str();
    SourceFinding Found = teach(
        formatv("extern __shared__ array '{0}' is declared with two types ({1}), but a file has "
                "only one variable of that name",
                Name, llvm::StringRef(Clash.Message).split("type: ").second),
        formatv("declare bytes and cast them: 'extern __shared__ __align__(16) unsigned char "
                "{0}[]; {1} *{2} = reinterpret_cast<{1} *>({0});'",
                Bytes, elementType(), Name));
    const auto Text = soleText();
    if (!Text || Declared.Statement == nullptr || Text->tokens().end() - &Text->name() != 4)
      return Found; // Only `name[];` is a plain array.
    Found.Reported.Fix = {
        Text->replace(Text->tokens().front().Offset, Text->tokens().back().end(),
                      formatv("extern __shared__ __align__(16) unsigned char {0}[];{3}{1} *{2} = "
                              "reinterpret_cast<{1} *>({0});",
                              Bytes, elementType(), Name, Text->newLine()))};
    return Found;
  }

  SourceFinding initializer() const {
    SourceFinding Found = teach(
        formatv("__shared__ variable '{0}' has an initializer, but shared memory starts with no "
                "value and no thread runs it",
                Name),
        formatv("drop the initializer, assign '{0}' in the kernel, and call __syncthreads() "
                "before it is read",
                Name));
    const auto Text = soleText();
    if (!Text || !isAtKernelScope() || !Variable.getType()->isScalarType() ||
        std::next(&Text->name())->Kind != tok::equal)
      return Found;
    const RawToken &End = Text->tokens().back();
    Found.Reported.Fix = {
        Text->replace(Text->name().end(), End.end(),
                      formatv(";{0}if (threadIdx.x == 0) {1} {2}{0}__syncthreads();",
                              Text->newLine(), Name, Text->slice(*std::next(&Text->name()), End)))};
    return Found;
  }

  /// Where the whole block arrives, and only once.
  bool isAtKernelScope() const {
    if (Declared.Function == nullptr || !Declared.Function->hasAttr<CUDAGlobalAttr>())
      return false;
    const auto *Body = dyn_cast_or_null<CompoundStmt>(Declared.Function->getBody());
    return Body != nullptr && llvm::is_contained(Body->body(), Declared.Statement);
  }

  /// `extern __shared__ int a, b;` is one fault, so the first variable stands for all.
  std::optional<SourceFinding> externWithSize() const {
    std::vector<Location> Places;
    std::vector<std::string> Names;
    bool AllScalars = true;
    for (const SharedCode::Declaration &Other : Code.Shared) {
      const VarDecl &Sibling = *Other.Variable;
      if (Other.Function != Declared.Function || Sibling.getBeginLoc() != Variable.getBeginLoc())
        continue;
      AllScalars &= !Sibling.getType()->isArrayType();
      if (isOpenArray(Sibling))
        continue;
      Places.push_back(locationOf(Parsed.sources(), Sibling.getLocation()));
      Names.push_back(Sibling.getNameAsString());
    }
    if (Names.empty() || Names.front() != Name)
      return std::nullopt;
    SourceFinding Found = teach(
        formatv("'extern' does not put '{0}' in the launch's dynamic shared memory; only an array "
                "of unknown size goes there",
                llvm::join(Names, "' and '")),
        Variable.getType()->isArrayType()
            ? formatv(
                  "drop 'extern' to keep this size, or write '{0}[]' to take it from the launch",
                  Name)
                  .str()
            : "drop 'extern': a __shared__ variable of fixed size needs no bytes at the launch");
    Found.Declarations = Places;
    const auto Text = DeclarationText::of(Parsed, Variable);
    if (const RawToken *Extern = Text && AllScalars ? Text->find("extern") : nullptr)
      Found.Reported.Fix = {Text->replace(Extern->Offset, std::next(Extern)->Offset, "")};
    return Found;
  }

  ParsedFile &Parsed;
  const SharedCode &Code;
  const SharedCode::Declaration &Declared;
  const VarDecl &Variable;
  llvm::StringRef Name;
};

/// A member initializer or a constructor that does something, in `Type` or in a member of it.
const NamedDecl *findInitializer(QualType Type) {
  const CXXRecordDecl *Class = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (Class == nullptr || !Class->hasDefinition() ||
      !isUserCode(Class->getASTContext().getSourceManager(), Class->getLocation()))
    return nullptr;
  for (const CXXConstructorDecl *Constructor : Class->ctors()) {
    const FunctionDecl *Pattern = Constructor->getTemplateInstantiationPattern();
    const auto *Written = cast_or_null<CXXConstructorDecl>(
        (Pattern != nullptr ? Pattern : Constructor)->getDefinition());
    if (Constructor->isDefaultConstructor() && Written != nullptr && Written->isUserProvided() &&
        (!Written->hasTrivialBody() ||
         llvm::any_of(Written->inits(), [](const auto *Init) { return Init->isWritten(); })))
      return Constructor;
  }
  for (const FieldDecl *Field : Class->fields()) {
    if (Field->hasInClassInitializer())
      return Field;
    if (const NamedDecl *Inner = findInitializer(Field->getType()))
      return Inner;
  }
  return nullptr;
}

} // namespace

std::vector<SourceFinding> checkDeclarations(ParsedFile &Parsed, const SharedCode &Code) {
  std::vector<SourceFinding> SourceFindings;
  for (const SharedCode::Declaration &Declared : Code.Shared)
    if (std::optional<SourceFinding> Found =
            DeclarationChecker(Parsed, Code, Declared).checkShared())
      SourceFindings.push_back(std::move(*Found));
  for (const SharedCode::Declaration &Declared : Code.RunTimeArrays)
    if (std::optional<SourceFinding> Found =
            DeclarationChecker(Parsed, Code, Declared).checkLocal())
      SourceFindings.push_back(std::move(*Found));
  return SourceFindings;
}

std::optional<Finding> blameSkippedInitializer(const VarDecl &Variable,
                                               const Finding &UninitializedRead) {
  const NamedDecl *Initializer = findInitializer(Variable.getType());
  if (Initializer == nullptr)
    return std::nullopt;
  Finding Found = findingOn({&Variable}, Check::Declaration,
                            formatv("the {0} of '{1}' never runs for __shared__ variable '{2}', "
                                    "which is then read with no value",
                                    isa<FieldDecl>(Initializer) ? "initializer" : "constructor",
                                    Initializer->getNameAsString(), Variable.getName()))
                      .Reported;
  Found.Kernel = UninitializedRead.Kernel;
  Found.Possible = UninitializedRead.Possible;
  Found.Notes = {
      {locationOf(Variable.getASTContext().getSourceManager(), Initializer->getLocation()),
       "this never runs"},
      {UninitializedRead.Where, "read here"},
      {Found.Where,
       formatv("assign '{0}' in the kernel, and call __syncthreads() before it is read",
               Variable.getName())}};
  return Found;
}

} // namespace smem
