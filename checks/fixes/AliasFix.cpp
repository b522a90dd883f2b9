// smem-extern-alias: keeps one extern array, and carves the others from what follows it.
#include "checks/fixes/layout/Carving.h"
#include "checks/fixes/source/Syntax.h"
#include "checks/model/Edits.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace smem::fixes {

static bool isWritten(const VarDecl &Array, const FunctionDecl &Kernel) {
  return llvm::any_of(reachedFrom(Kernel), [&](const FunctionDecl *Function) {
    return anyNode(Function->getBody(), [&](const Stmt &Node) {
      return modifiedBy(Node) && baseVariable(modifiedBy(Node)) == &Array;
    });
  });
}

static std::string externDeclaration(const Declared &Array, const FunctionDecl &Kernel) {
  const int64_t Stated = Array.Variable->getMaxAlignment() / 8;
  const int64_t Natural = Kernel.getASTContext().getTypeAlignInChars(Array.element()).getQuantity();
  const int64_t Wanted = std::max(Stated, Array.alignment());
  return "extern __shared__ " +
         (Wanted > Natural ? "__align__(" + std::to_string(Wanted) + ") " : "") +
         Array.elementText(Kernel) + " " + Array.name() + "[];";
}

static std::string pointerDeclaration(const Declared &Array, const FunctionDecl &Kernel,
                                      const std::string &Address) {
  return Array.elementText(Kernel) + " *" + Array.name() + " = " + Address + ";";
}

/// For arrays that one function declares: all are written where the first of them stood.
static void addLocalCarving(Plan &Fixes, const FixRequest &Request, Carver &Layout,
                            std::vector<Declared> Arrays) {
  std::vector<Gap> Statements;
  size_t Declarators = 0;
  for (const Declared &Array : Arrays) {
    if (llvm::is_contained(Statements, *Array.Statement))
      continue;
    Statements.push_back(*Array.Statement);
    Declarators += variablesIn(Array.Statement->next()).size();
  }
  if (Declarators != Arrays.size())
    return;

  // The most strictly aligned goes first, so that no padding is needed.
  std::ranges::sort(Arrays, [](const Declared &A, const Declared &B) {
    return A.alignment() != B.alignment() ? A.alignment() > B.alignment() : A.isBefore(B);
  });
  std::vector<std::string> Lines{externDeclaration(Arrays.front(), Request.Kernel)};
  for (size_t Index = 1; Index < Arrays.size(); ++Index) {
    const std::optional<std::string> Address =
        Layout.addressAfter(Arrays[Index - 1], Arrays[Index]);
    if (!Address)
      return;
    Lines.push_back(pointerDeclaration(Arrays[Index], Request.Kernel, *Address));
  }

  const bool InPlace = Statements.size() == Arrays.size() &&
                       std::ranges::is_sorted(Arrays, std::mem_fn(&Declared::isBefore));
  std::vector<Edit> Edits;
  for (const auto &[Index, Place] : llvm::enumerate(Statements)) {
    const std::optional<Span> Text = statementSpan(Request.ast(), *Place.next());
    if (!Text)
      return;
    const std::string Code = InPlace ? Lines[Index] : Index == 0 ? llvm::join(Lines, "\n") : "";
    if (Code != Text->text())
      Edits.push_back(Code.empty() ? Text->remove() : Text->replace(Code));
  }
  Fixes.add(Edits, Statements.back().where(),
            "carve the arrays from one buffer: '" + llvm::join(llvm::drop_begin(Lines), " ") + "'");
}

static bool uses(const FunctionDecl &Function, const VarDecl &Array) {
  return anyNode(Function.getBody(), [&](const Stmt &Node) {
    const auto *Name = dyn_cast<DeclRefExpr>(&Node);
    return Name && Name->getDecl()->getLocation() == Array.getLocation();
  });
}

/// Whether no other kernel can be affected by moving `Array`.
static bool isPrivateTo(const FixRequest &Request, const VarDecl &Array) {
  if (!Request.ast().getSourceManager().isInMainFile(Array.getLocation()))
    return false;
  return llvm::none_of(userFunctions(Request.ast()), [&](const FunctionDecl *Other) {
    return Other->hasAttr<CUDAGlobalAttr>() &&
           Other->getBody()->getBeginLoc() != Request.Kernel.getBody()->getBeginLoc() &&
           llvm::any_of(reachedFrom(*Other),
                        [&](const FunctionDecl *Function) { return uses(*Function, Array); });
  });
}

/// The whole declaration of an array at file scope, with its semicolon.
static std::optional<Span> fileScopeSpan(const VarDecl &Array) {
  std::optional<Span> Text = spanOf(Array.getASTContext(), Array.getSourceRange());
  if (!Text || !Text->Buffer.substr(Text->End).starts_with(";") || Text->text().contains(','))
    return std::nullopt;
  const size_t LineStart = Text->Buffer.take_front(Text->Begin).find_last_of(";}\n") + 1;
  return Text->slice(Text->Buffer.find_first_not_of(" \t", LineStart), Text->End + 1);
}

/// For an array that is not declared beside the one that stays.
static void addDistantCarving(Plan &Fixes, const FixRequest &Request, Carver &Layout,
                              const Declared &Kept, Declared Moved) {
  if (!isPrivateTo(Request, *Moved.Variable))
    return;
  const std::string Message = "place '" + Moved.name() + "' after '" + Kept.name() + "'";
  // An extern array may be declared again wherever it is needed.
  const std::string Redeclared =
      Kept.Statement ? externDeclaration(Kept, Request.Kernel) + "\n" : "";
  if (Moved.Statement) {
    const std::optional<std::string> Address = Layout.addressAfter(Kept, Moved);
    if (Address && variablesIn(Moved.Statement->next()).size() == 1)
      Fixes.add(replaceAt(*Moved.Statement,
                          Redeclared + pointerDeclaration(Moved, Request.Kernel, *Address)),
                Moved.Statement->where(), Message);
    return;
  }

  const std::optional<Span> Declaration = fileScopeSpan(*Moved.Variable);
  std::vector<const FunctionDecl *> Users = userFunctions(Request.ast());
  std::erase_if(Users, [&](const FunctionDecl *User) { return !uses(*User, *Moved.Variable); });
  if (!Declaration || Kept.Statement)
    return;
  if (Users.size() == 1 && uses(Request.Kernel, *Moved.Variable)) {
    Moved.Statement = Gap{{{Request.Kernel.getBody(), &Request.Kernel}}};
    const std::optional<std::string> Address = Layout.addressAfter(Kept, Moved);
    std::vector<Edit> Edits =
        Address ? insertAt(*Moved.Statement, pointerDeclaration(Moved, Request.Kernel, *Address))
                : std::vector<Edit>();
    if (!Edits.empty())
      Fixes.add({Declaration->remove(), Edits.front()}, Moved.Statement->where(), Message);
    return;
  }

  // Several functions need it, and a pointer at file scope would be global: use an accessor.
  const std::optional<std::string> Address = Layout.addressAfter(Kept, Moved);
  if (!Address)
    return;
  std::vector<Edit> Edits{Declaration->replace("static __device__ " +
                                               Moved.elementText(Request.Kernel) + " *" +
                                               Moved.name() + "() { return " + *Address + "; }")};
  for (const FunctionDecl *User : Users) {
    for (const DeclRefExpr *Use : usesOf(*Moved.Variable, User->getBody())) {
      const std::optional<Span> Name = spanOf(Request.ast(), Use->getSourceRange());
      if (!Name)
        return;
      Edits.push_back(Name->back().replace("()"));
    }
  }
  Fixes.add(mergeEdits(Edits, {}).value_or(std::vector<Edit>()), Declaration->where(), Message);
}

Plan planSeparateExterns(const FixRequest &Request) {
  Plan Fixes;
  // With no launch in sight, nothing shows that there is room for both.
  if (!Request.Witness.First || !Request.Witness.Second || !Request.hasLaunch())
    return Fixes;
  Carver Layout(Request);
  const std::vector<Declared> All = Layout.partitionsAround(Request.Witness.First->Through);
  const Declared *One = findPartition(All, Request.Witness.First->Through);
  const Declared *Other = findPartition(All, Request.Witness.Second->Through);
  if (!One || !Other || One == Other)
    return Fixes;
  const auto [Earlier, Later] =
      One->isBefore(*Other) ? std::pair(One, Other) : std::pair(Other, One);

  if (Later->Extent.Through.IsCarved) {
    const Declared *Furthest = Earlier;
    for (const Declared &Candidate : All)
      if (Candidate.isBefore(*Later) && Candidate.Extent.End > Furthest->Extent.End)
        Furthest = &Candidate;
    Layout.addMove(Fixes, *Furthest, *Later);
    return Fixes;
  }
  const auto BesideEarlier = [&](const Declared &Array) {
    return Earlier->Statement && Array.Statement && !Array.Extent.Through.IsCarved &&
           &Array.Statement->function() == &Earlier->Statement->function();
  };
  if (!BesideEarlier(*Earlier) || !BesideEarlier(*Later)) {
    if (!Earlier->Extent.Through.IsCarved) {
      addDistantCarving(Fixes, Request, Layout, *Earlier, *Later);
      addDistantCarving(Fixes, Request, Layout, *Later, *Earlier);
    }
    return Fixes;
  }
  // An array that is only read is a second view of the same bytes, on purpose.
  std::vector<Declared> Stored = All;
  std::erase_if(Stored, [&](const Declared &Array) {
    const bool IsInPair = Array.Variable == One->Variable || Array.Variable == Other->Variable;
    return !IsInPair && (!BesideEarlier(Array) || !isWritten(*Array.Variable, Request.Kernel));
  });
  addLocalCarving(Fixes, Request, Layout, Stored);
  addLocalCarving(Fixes, Request, Layout, {*Earlier, *Later});
  return Fixes;
}

} // namespace smem::fixes
