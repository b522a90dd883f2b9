#include "checks/fixes/layout/ByteCount.h"
#include "checks/fixes/layout/Carving.h"
#include "checks/fixes/layout/CountUses.h"
#include "checks/fixes/source/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace smem::fixes {

/// As for a second buffer, or three arrays where one was counted.
static constexpr uint64_t MaxFactor = 4;

const Expr &ByteCount::originOf(const Expr &Value) const {
  const Expr *Origin = &Value;
  for (llvm::SmallPtrSet<const Expr *, 4> Seen; Seen.insert(Origin).second;)
    if (const std::vector<const Expr *> Definitions = privateDefinitionsOf(*Origin, Request.ast());
        Definitions.size() == 1)
      Origin = Definitions.front();
  return *Origin;
}

std::vector<const Expr *> ByteCount::partsOf(const Expr &Root) const {
  llvm::SetVector<const Expr *, std::vector<const Expr *>> Parts;
  Parts.insert_range(nodesIn<Expr>(&Root));
  for (size_t Next = 0; Next != Parts.size(); ++Next)
    if (isa<DeclRefExpr, CallExpr>(Parts[Next]))
      for (const Expr *Definition : privateDefinitionsOf(*Parts[Next], Request.ast()))
        Parts.insert_range(nodesIn<Expr>(Definition));
  return Parts.takeVector();
}

bool ByteCount::hasUnit(const Expr &Value) const {
  return llvm::any_of(partsOf(Value), [](const Expr *Part) {
    const VarDecl *Shared = isa<DeclRefExpr>(Part) ? namedVariable(Part) : nullptr;
    return anyNode(Shared ? Shared->getInit() : Part, llvm::IsaPred<UnaryExprOrTypeTraitExpr>);
  });
}

std::string ByteCount::unitOf(const Partition &Through) const {
  return spellBytes(SizeFormula{{SizeTerm()}, Through.ElementType}, Words).value_or("");
}

bool ByteCount::isEditedInFile(const Expr &Part) const {
  const bool LaunchesInMacro =
      spanInMacro(Request.ast(), Call.getRParenLoc(), Call.getRParenLoc()).has_value();
  return spanOf(Request.ast(), Part.getSourceRange()) &&
         !(LaunchesInMacro && isArgumentWithOtherUses(Part, Host));
}

std::optional<Span> ByteCount::spanWithin(const Expr &Whole, const Expr &Part) const {
  return isEditedInFile(Whole)
             ? spanOf(Request.ast(), Part.getSourceRange())
             : spanInMacro(Request.ast(), Part.getSourceRange(), Call.getRParenLoc());
}

std::string ByteCount::textWithin(const Expr &Whole, const Expr &Part) const {
  const std::optional<Span> Text = spanWithin(Whole, Part);
  return Text ? Text->dedented() : "";
}

void ByteCount::write(Plan &Fixes, const Expr &Part, const std::string &Code) const {
  if (const std::optional<Span> Text = spanWithin(Part, Part))
    Fixes.add({Text->replace(Code)}, Text->where(), "write '" + Code + "' here");
}

static void addTerms(const Expr &Sum, std::vector<const Expr *> &Terms) {
  const auto Binary = asBinary(*Sum.IgnoreImpCasts());
  if (!Binary || Binary->Opcode != BO_Add)
    return Terms.push_back(&Sum);
  addTerms(*Binary->Left, Terms);
  addTerms(*Binary->Right, Terms);
}

/// Elements that are counted as bytes, or by the size of a smaller type.
void ByteCount::addUnits(Plan &Fixes, const Footprint &Touched) const {
  const ASTContext &AST = Request.ast();
  const Partition &Through = Request.Witness.Second->Through;
  const uint64_t Given = Request.Witness.Values.DynamicBytes.value_or(0);
  const auto Scale = [&](const Expr &Count) {
    write(Fixes, Count, asOperand(textWithin(Count, Count)) + " * " + unitOf(Through));
  };
  if (Given * Through.ElementSize < Touched.DynamicBytes)
    return;
  if (!hasUnit(Passed)) {
    // A count that is far too large then was no count of elements.
    if (Given * Through.ElementSize < 2 * Touched.DynamicBytes)
      for (const Expr *Count : {&originOf(Passed), &Passed})
        Scale(*Count);
    return;
  }
  std::vector<const Expr *> Terms;
  addTerms(originOf(Passed), Terms);
  for (const Expr *Term : Terms)
    if (!hasUnit(*Term))
      Scale(*Term);
  const auto IsOfType = [&](const QualType Type) {
    return llvm::any_of(Touched.Extents, [&](const Footprint::Extent &Extent) {
      return Extent.Through.ElementType == Type.getAsString(AST.getPrintingPolicy());
    });
  };
  for (const Expr *Part : partsOf(Passed))
    if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(Part);
        Size && !IsOfType(Size->getTypeOfArgument()) &&
        textWithin(*Size, *Size) != unitOf(Through) &&
        std::cmp_less(constantValue(*Size, AST).value_or(0), Through.ElementSize))
      write(Fixes, *Size, unitOf(Through));
}

static bool isDivision(const Expr &Value) {
  const auto Binary = asBinary(Value);
  return Binary && Binary->Opcode == BO_Div;
}

static std::string roundedUp(const std::string &Dividend, const std::string &Divisor) {
  int64_t Number = 0;
  const bool IsNamed = llvm::StringRef(Divisor).rtrim("uUlL").getAsInteger(0, Number);
  return "(" +
         (IsNamed ? asOperand(Dividend) + " + " + Divisor + " - 1" : plus(Dividend, Number - 1)) +
         ") / " + Divisor;
}

/// A division of the whole count is dropped, and any other is rounded up.
void ByteCount::addRoundings(Plan &Fixes) const {
  const ASTContext &AST = Request.ast();
  const Evidence &Witness = Request.Witness;
  const Expr *Whole = originOf(Passed).IgnoreParenImpCasts();
  for (const Expr *Part : partsOf(Passed)) {
    const auto Division = isDivision(*Part) ? asBinary(*Part) : std::nullopt;
    const int64_t Divisor = Division ? constantValue(*Division->Right, AST).value_or(0) : 0;
    if (Divisor < 2)
      continue;
    const Expr &Dividend = *Division->Left->IgnoreParenImpCasts();
    const std::string Above = textWithin(*Part, Dividend);
    if (Above.empty())
      continue;
    const auto Sum = asBinary(Dividend);
    const bool IsRoundedUp =
        Sum && BinaryOperator::isAdditiveOp(Sum->Opcode) &&
        llvm::is_contained({int64_t{1}, Divisor - 1}, constantValue(*Sum->Right, AST).value_or(0));
    if (Part == Whole &&
        (Witness.Values.DynamicBytes.value_or(0) + 1) * Divisor > Witness.NeededBytes)
      write(Fixes, *Part, Above);
    else if (Part != Whole && !IsRoundedUp)
      write(Fixes, *Part, roundedUp(Above, textWithin(*Part, *Division->Right)));
  }
}

/// A static local keeps the value of the first call.
static void addUnfrozen(Plan &Fixes, const Expr &Value) {
  for (const DeclRefExpr *Name : nodesIn<DeclRefExpr>(&Value)) {
    const VarDecl *Local = namedVariable(Name);
    if (!Local || !Local->isLocalVarDecl() || !Local->hasInit())
      continue;
    const std::optional<Span> Keyword = spanOf(Local->getASTContext(), Local->getBeginLoc());
    if (!Local->isStaticLocal() && usesOf(*Local, Local->getInit()).empty())
      addUnfrozen(Fixes, *Local->getInit());
    else if (Keyword && Keyword->text() == "static" &&
             !constantValue(*Local->getInit(), Local->getASTContext()))
      Fixes.add({Keyword->remove()}, Keyword->where(),
                "remove 'static', so that each call computes its own size");
  }
}

/// A formula is in the names of the launch, so it can stand only in the function that has them, and
/// only for a value that no other launch shares.
void ByteCount::addFormula(Plan &Fixes, llvm::ArrayRef<SizeFormula> Needed) const {
  const std::optional<std::string> Bytes = spellBytes(Needed, Words);
  if (!Bytes || !isEditedInFile(Passed))
    return;
  const VarDecl *Local = namedVariable(&Passed);
  if (Local && Local->isLocalVarDecl() && &originOf(Passed) != &Passed &&
      launchesWith(*Local, Host) == 1)
    write(Fixes, *privateDefinitionsOf(Passed, Request.ast()).front(), *Bytes);
  write(Fixes, Passed, *Bytes);
}

void ByteCount::addMends(Plan &Fixes, const std::optional<Footprint> &Touched,
                         llvm::ArrayRef<SizeFormula> Needed) const {
  const uint64_t Given = Request.Witness.Values.DynamicBytes.value_or(0);
  addUnfrozen(Fixes, Passed);
  addRoundings(Fixes);
  if (!Touched)
    return;
  addUnits(Fixes, *Touched);
  addFormula(Fixes, Needed);
  if (const Expr &Whole = originOf(Passed);
      Given != 0 && !isDivision(*Whole.IgnoreParenImpCasts()) &&
      Touched->DynamicBytes % Given == 0 && Touched->DynamicBytes / Given <= MaxFactor)
    write(Fixes, Whole,
          std::to_string(Touched->DynamicBytes / Given) + " * " +
              asOperand(textWithin(Whole, Whole)));
}

} // namespace smem::fixes
