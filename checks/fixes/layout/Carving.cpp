#include "checks/fixes/layout/Carving.h"
#include "checks/fixes/source/Names.h"
#include "checks/fixes/source/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace smem::fixes {

QualType Declared::element() const {
  if (const ArrayType *Array = Variable->getASTContext().getAsArrayType(Variable->getType()))
    return Array->getElementType();
  return Variable->getType()->getPointeeType();
}

std::string Declared::elementText(const FunctionDecl &Kernel) const {
  return (element().isVolatileQualified() ? "volatile " : "") +
         spellType(element(), Statement ? Statement->function() : Kernel);
}

int64_t Declared::alignment() const {
  return std::max<int64_t>(Extent.Alignment,
                           Variable->getASTContext().getTypeAlignInChars(element()).getQuantity());
}

bool Declared::isBefore(const Declared &Other) const {
  return Variable->getASTContext().getSourceManager().isBeforeInTranslationUnit(
      Variable->getLocation(), Other.Variable->getLocation());
}

std::optional<Declared> Carver::declarationOf(const Footprint::Extent &Extent) const {
  const SourceManager &Sources = Request.ast().getSourceManager();
  const SourceLocation Place = Request.Source.find(Extent.Through.Where);
  // Extern arrays of one name are one variable, which may be known by another kernel's declaration.
  const auto IsSameExtern = [&](const VarDecl &Variable) {
    return !Extent.Through.IsCarved && Variable.hasExternalStorage();
  };
  for (const FunctionDecl *Function : reachedFrom(Request.Kernel))
    for (const DeclStmt *Group : nodesIn<DeclStmt>(Function->getBody()))
      for (const VarDecl *Variable : variablesIn(Group))
        if (Variable->getName() == Extent.Through.Name &&
            (covers(Sources, Group->getSourceRange(), Place) || IsSameExtern(*Variable)))
          return Declared{Extent, Variable, statementAround(*Function, *Group)};
  const auto *Global = dyn_cast_if_present<VarDecl>(Request.Source.declarationAround(Place));
  return Global ? std::optional(Declared{Extent, Global}) : std::nullopt;
}

std::vector<Declared> Carver::partitionsAround(const Partition &Member) const {
  if (!Sizes.footprint())
    return {};
  const std::vector<SharedVariable> &Variables = Request.Witness.Subject->Variables;
  std::vector<Declared> All;
  for (const Footprint::Extent &Extent : Sizes.footprint()->Extents) {
    const unsigned Own = Extent.Through.Variable;
    const bool IsAround = Own == Member.Variable ||
                          (Variables[Own].IsDynamic && Variables[Member.Variable].IsDynamic);
    const std::optional<Declared> Found = IsAround ? declarationOf(Extent) : std::nullopt;
    if (Found && !Found->element().isNull() && !Found->element()->isIncompleteType())
      All.push_back(*Found);
  }
  std::ranges::sort(All, [](const Declared &A, const Declared &B) {
    const int64_t Distance = B.Extent.Through.Start - A.Extent.Through.Start;
    return Distance != 0 ? Distance > 0 : A.isBefore(B);
  });
  return All;
}

const Declared *findPartition(llvm::ArrayRef<Declared> All, const Partition &Wanted) {
  const auto *Found = llvm::find_if(All, [&](const Declared &Candidate) {
    return Candidate.Extent.Through.Name == Wanted.Name &&
           Candidate.Extent.Through.Where == Wanted.Where;
  });
  return Found == All.end() ? nullptr : Found;
}

std::string plus(const std::string &Left, int64_t Right) {
  const bool BindsTightly = Left.find_first_of("<>&|^?") == std::string::npos;
  return (BindsTightly ? Left : asOperand(Left)) + " + " + std::to_string(Right);
}

std::string roundedUp(const std::string &Count, int64_t Multiple) {
  uint64_t Number = 0;
  if (!llvm::StringRef(Count).getAsInteger(10, Number))
    return std::to_string(llvm::alignTo(Number, Multiple));
  return llvm::formatv("({0}) / {1} * {1}", plus(Count, Multiple - 1), Multiple);
}

/// The parameter through which `Kernel` passes its own `Name` to `Helper`; empty if there is none.
static std::string nameInHelper(const std::string &Name, const FunctionDecl &Kernel,
                                const FunctionDecl *Helper) {
  for (const CallExpr *Call : nodesIn<CallExpr>(Kernel.getBody()))
    if (Helper && declaresSameEntity(Call->getDirectCallee(), Helper))
      for (const auto [Passed, Parameter] : llvm::zip(Call->arguments(), Helper->parameters()))
        if (textOf(Kernel.getASTContext(), *Passed) == Name)
          return Parameter->getNameAsString();
  return "";
}

std::optional<std::string> Carver::addressAfter(const Declared &Earlier, const Declared &Later) {
  if (Earlier.element()->isArrayType() || Later.element()->isArrayType() ||
      (Earlier.Statement && Earlier.Variable->getType()->isPointerType() &&
       mayChange(Earlier.Statement->function().getBody(), *Earlier.Variable)))
    return std::nullopt;
  std::optional<SizeFormula> Size = Sizes.elementsOf(Earlier.Extent.Through);
  if (!Size)
    return std::nullopt;

  const FunctionDecl *Home = Later.Statement ? &Later.Statement->function() : nullptr;
  const bool InKernel = Home == &Request.Kernel;
  const auto Unit = static_cast<int64_t>(Earlier.Extent.Through.ElementSize);
  const int64_t Multiple = Later.alignment() / std::gcd(Later.alignment(), Unit);
  const bool IsAligned =
      llvm::all_of(Size->Terms, [&](const SizeTerm &Term) { return Term.Factor % Multiple == 0; });
  if (!InKernel)
    forEachInput(*Size, [&](SizeInput &Input) {
      Input.InKernel = Input.AsBlock.empty() ? nameInHelper(Input.InKernel, Request.Kernel, Home)
                                             : Input.AsBlock;
    });
  const std::optional<std::string> Count =
      spellCount(*Size, kernelVocabulary(Request.Kernel, InKernel ? Later.Variable->getLocation()
                                                                  : SourceLocation()));
  if (!Count)
    return std::nullopt;

  std::string Address = Earlier.name() + " + " + (IsAligned ? *Count : roundedUp(*Count, Multiple));
  const std::string Type = Later.elementText(Request.Kernel);
  if (Type == Earlier.elementText(Request.Kernel))
    return Address;
  return "reinterpret_cast<" + Type + " *>(" + Address + ")";
}

void Carver::addMove(Plan &Fixes, const Declared &Earlier, const Declared &Later) {
  const Expr *Initial = Later.Variable->getInit();
  if (const auto *List = dyn_cast_if_present<InitListExpr>(Initial);
      List && List->getNumInits() > 0)
    Initial = List->getInit(0);
  const std::optional<Span> Text =
      Initial ? spanOf(Request.ast(), Initial->getSourceRange()) : std::nullopt;
  if (const auto Address = Text ? addressAfter(Earlier, Later) : std::nullopt)
    Fixes.add({Text->replace(*Address)}, Text->where(),
              "start '" + Later.name() + "' at '" + *Address + "'");
}

} // namespace smem::fixes
