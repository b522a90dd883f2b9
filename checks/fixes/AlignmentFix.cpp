// smem-misaligned: aligns the array or a member, pads its rows, or moves a partition.
#include "checks/fixes/layout/Carving.h"
#include "checks/fixes/layout/LaunchSite.h"
#include "checks/fixes/source/Syntax.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace smem::fixes {

static int64_t sizeOf(QualType Type, const ASTContext &AST) {
  return Type->isIncompleteType() ? 1 : AST.getTypeSizeInChars(Type).getQuantity();
}

/// Raises the alignment of a variable or a member. No edits if it is that high already.
static std::vector<Edit> declareAlignment(const DeclaratorDecl &Array, int64_t Alignment) {
  const ASTContext &AST = Array.getASTContext();
  if (AST.getDeclAlign(&Array).getQuantity() >= Alignment)
    return {};
  const std::string Number = std::to_string(Alignment);
  if (const auto *Stated = Array.getAttr<AlignedAttr>(); Stated && Stated->isAlignmentExpr())
    if (const auto Text = spanOf(AST, Stated->getAlignmentExpr()->getSourceRange()))
      return {Text->replace(Number)};
  const std::optional<Span> Type = spanOf(AST, Array.getTypeSpecStartLoc());
  if (!Type)
    return {};
  return {Type->front().replace("__align__(" + Number + ") ")};
}

/// The innermost array member of `Type` that holds the byte at `Offset`.
static const FieldDecl *memberAt(QualType Type, int64_t Offset, const ASTContext &AST) {
  const QualType Element = AST.getBaseElementType(Type);
  const RecordDecl *Class = Element->getAsRecordDecl();
  if (!Class || Class->isInvalidDecl())
    return nullptr;
  Offset %= sizeOf(Element, AST);
  for (const FieldDecl *Member : Class->fields()) {
    const int64_t Within = Offset - static_cast<int64_t>(AST.getFieldOffset(Member) / 8);
    if (Within < 0 || Within >= sizeOf(Member->getType(), AST))
      continue;
    const FieldDecl *Inner = memberAt(Member->getType(), Within, AST);
    return Inner ? Inner : Member->getType()->isArrayType() ? Member : nullptr;
  }
  return nullptr;
}

/// Whether this use indexes rows, and lets a row's address go only to a cast. Anything else may
/// rest on the length of a row.
static bool ignoresPitch(const CodePath &ToName, size_t Rank) {
  size_t Subscripts = 0;
  bool IsAddress = true;
  for (const PathNode &Outer : llvm::drop_begin(llvm::reverse(ToName))) {
    const auto *Unary = dyn_cast<UnaryOperator>(Outer.Node);
    const auto *Element = dyn_cast<ArraySubscriptExpr>(Outer.Node);
    if (Element && IsAddress) {
      // `&a[0][0]` is how the whole array is walked as one row.
      const auto *Row = dyn_cast<IntegerLiteral>(Element->getIdx()->IgnoreParenImpCasts());
      if (Subscripts == 0 && Row && Row->getValue() == 0)
        return false;
      IsAddress = ++Subscripts < Rank;
    } else if (Unary && Unary->getOpcode() == UO_AddrOf) {
      IsAddress = true;
    } else if (!isa<ImplicitCastExpr, ParenExpr>(Outer.Node) &&
               !(IsAddress && isa<BinaryOperator>(Outer.Node))) {
      return Subscripts + 1 >= Rank && (!IsAddress || isa<ExplicitCastExpr>(Outer.Node));
    }
  }
  return false;
}

static std::vector<Edit> padRows(const FixRequest &Request, const VarDecl &Array, size_t Rank,
                                 int64_t Multiple) {
  for (const FunctionDecl *Function : reachedFrom(Request.Kernel))
    for (const DeclRefExpr *Use : usesOf(Array, Function->getBody()))
      if (!ignoresPitch(pathTo(*Function, *Use), Rank))
        return {};
  const Expr *Length = nullptr;
  TypeLoc Type = Array.getTypeSourceInfo()->getTypeLoc();
  for (; const auto Level = Type.getAsAdjusted<ArrayTypeLoc>(); Type = Level.getElementLoc())
    Length = Level.getSizeExpr();
  const std::optional<Span> Text =
      Length ? spanOf(Request.ast(), Length->getSourceRange()) : std::nullopt;
  if (!Text || !Array.isLocalVarDecl())
    return {};
  // In `N + 1`, the padding is what has to grow.
  const auto *Sum = dyn_cast<BinaryOperator>(Length->IgnoreParenCasts());
  if (Sum && Sum->getOpcode() == BO_Add && isa<IntegerLiteral>(Sum->getRHS()->IgnoreImpCasts()) &&
      constantValue(*Sum->getLHS(), Request.ast()).value_or(1) % Multiple == 0)
    if (const std::optional<Span> Pad = spanOf(Request.ast(), Sum->getRHS()->getSourceRange()))
      return {Pad->replace(roundedUp(Pad->text().str(), Multiple))};
  return {Text->replace(roundedUp(Text->text().str(), Multiple))};
}

/// Puts the wider of two partitions first, which needs no padding and no more bytes.
static void addSwap(Plan &Fixes, const FixRequest &Request, Carver &Layout, const Declared &Narrow,
                    const Declared &Wide) {
  const Expr *Base = Narrow.Variable->getInit();
  if (!Base || !Narrow.Statement || !Wide.Statement || Narrow.Extent.Through.Start != 0 ||
      Narrow.Statement->at(Narrow.Statement->Index + 1) != *Wide.Statement || !namedVariable(Base))
    return;
  const auto Declarator = [&](const Declared &Pointer) -> std::optional<std::string> {
    const std::optional<Span> All = statementSpan(Request.ast(), *Pointer.Statement->next());
    const std::optional<Span> Name = spanOf(Request.ast(), Pointer.Variable->getLocation());
    if (!All || !Name || variablesIn(Pointer.Statement->next()).size() != 1)
      return std::nullopt;
    return All->slice(All->Begin, Name->End).text().str() + " = ";
  };
  const std::optional<std::string> Address = Layout.addressAfter(Wide, Narrow);
  if (!Address || !Declarator(Narrow) || !Declarator(Wide))
    return;
  std::vector<Edit> Edits =
      replaceAt(*Narrow.Statement, *Declarator(Wide) + "reinterpret_cast<" +
                                       Wide.elementText(Request.Kernel) + " *>(" +
                                       namedVariable(Base)->getNameAsString() + ");");
  llvm::append_range(Edits, replaceAt(*Wide.Statement, *Declarator(Narrow) + *Address + ";"));
  Fixes.add(Edits, Wide.Statement->where(),
            "put '" + Wide.name() + "' before '" + Narrow.name() + "'");
}

/// The text of `n` in `base + n` or `&base[n]`, and the size of the elements that it counts.
static std::optional<std::pair<Span, int64_t>> offsetIn(const Expr &Address,
                                                        const ASTContext &AST) {
  const Expr *Base = Address.IgnoreParenCasts();
  SourceRange Range;
  if (const auto *Of = dyn_cast<UnaryOperator>(Base); Of && Of->getOpcode() == UO_AddrOf) {
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Of->getSubExpr()->IgnoreParens()))
      std::tie(Base, Range) = std::pair(Element->getBase(), Element->getIdx()->getSourceRange());
  } else {
    for (const BinaryOperator *Sum = nullptr;
         (Sum = dyn_cast<BinaryOperator>(Base)) && Sum->getOpcode() == BO_Add; Base = Sum->getLHS())
      Range = {Sum->getRHS()->getBeginLoc(), Address.IgnoreParenCasts()->getEndLoc()};
  }
  const std::optional<Span> Text = Range.isValid() ? spanOf(AST, Range) : std::nullopt;
  if (!Text || !Base->getType()->isPointerType())
    return std::nullopt;
  return std::pair(*Text, sizeOf(Base->getType()->getPointeeType(), AST));
}

static void addRounding(Plan &Fixes, const FixRequest &Request, const Declared &Pointer,
                        std::vector<Edit> Edits) {
  const int64_t Alignment = Request.Witness.NeededAlignment;
  const auto Offset = Pointer.Variable->hasInit()
                          ? offsetIn(*Pointer.Variable->getInit(), Request.ast())
                          : std::nullopt;
  if (!Offset || Alignment % Offset->second != 0 || Alignment == Offset->second)
    return;
  const auto &[Text, Unit] = *Offset;
  Edits.push_back(Text.replace(roundedUp(Text.text().str(), Alignment / Unit)));
  const std::string Message =
      "round this offset up to a multiple of " + std::to_string(Alignment) + " bytes";
  if (!Request.Witness.Subject->Variables[Pointer.Extent.Through.Variable].IsDynamic) {
    Fixes.add(Edits, Text.where(), Message);
    return;
  }
  // The launch must have room for the most padding that any count can need.
  const std::optional<LaunchSite> Site = findLaunchSite(Request);
  const std::optional<Span> Bytes =
      Site && Site->Bytes ? spanOf(Request.ast(), Site->Bytes->getSourceRange()) : std::nullopt;
  if (!Bytes)
    return;
  Edits.push_back(Bytes->replace(plus(Bytes->text().str(), Alignment - Unit)));
  Fixes.add(Edits, Text.where(), Message + ", and add the padding to the launch");
}

static void addMovedPartition(Plan &Fixes, const FixRequest &Request, Carver &Layout,
                              const std::vector<Edit> &Aligned) {
  const Partition &Through = Request.Witness.Second->Through;
  const std::vector<Declared> All = Layout.partitionsAround(Through);
  const Declared *Own = findPartition(All, Through);
  // A second view of another partition's bytes would see other bytes if it moved.
  if (!Own || llvm::any_of(All, [&](const Declared &Other) {
        return &Other != Own && Other.Extent.Begin < Own->Extent.End &&
               Own->Extent.Begin < Other.Extent.End;
      }))
    return;
  if (All.size() == 2 && Own == &All.back() && Aligned.empty())
    addSwap(Fixes, Request, Layout, All.front(), *Own);
  addRounding(Fixes, Request, *Own, Aligned);
}

Plan planAlignment(const FixRequest &Request) {
  Plan Fixes;
  if (!Request.Witness.Second)
    return Fixes;
  const AccessEvidence &Access = *Request.Witness.Second;
  const SharedVariable &Shared = Request.Witness.Subject->Variables[Access.Through.Variable];
  const int64_t Alignment = Request.Witness.NeededAlignment;
  Carver Layout(Request);
  const std::optional<Declared> Array = Layout.declarationOf({{Shared.Name, Shared.Where}});
  if (!Array || Alignment == 0)
    return Fixes;
  // The dynamic segment starts at a multiple of 16 whatever its declaration says.
  constexpr int64_t DynamicAlignment = 16;
  std::vector<Edit> Edits = Shared.IsDynamic && Alignment <= DynamicAlignment
                                ? std::vector<Edit>()
                                : declareAlignment(*Array->Variable, Alignment);
  const std::string Bytes = std::to_string(Alignment) + " bytes";

  if (const FieldDecl *Member =
          memberAt(Array->Variable->getType(), Access.Offset, Request.ast())) {
    // Any other header may be read by a C++ compiler too, whose users of it are not seen.
    const Location Where = locationOf(Request.ast().getSourceManager(), Member->getLocation());
    if (Where.File.ends_with(".cu") || Where.File.ends_with(".cuh"))
      Fixes.add(declareAlignment(*Member, Alignment), Where,
                "align '" + Member->getName() + "' to " + Bytes);
  }
  const Location Declaration =
      locationOf(Request.ast().getSourceManager(), Array->Variable->getLocation());
  const bool HasOddRows =
      Shared.Extents.size() > 1 && Shared.Extents.back() * Shared.ElementSize % Alignment != 0;
  if (Access.Offset % Alignment == 0)
    Fixes.add(Edits, Declaration, "align '" + Shared.Name + "' to " + Bytes);
  if (Access.Through.IsCarved && Access.Through.Start % Alignment != 0)
    addMovedPartition(Fixes, Request, Layout, Edits);
  if (HasOddRows && !Shared.IsDynamic && Alignment % Shared.ElementSize == 0) {
    std::vector<Edit> Padded = padRows(Request, *Array->Variable, Shared.Extents.size(),
                                       Alignment / static_cast<int64_t>(Shared.ElementSize));
    if (!Padded.empty())
      llvm::append_range(Padded, Edits);
    Fixes.add(Padded, Declaration,
              "pad the rows of '" + Shared.Name + "' to a multiple of " + Bytes);
  }
  return Fixes;
}

} // namespace smem::fixes
