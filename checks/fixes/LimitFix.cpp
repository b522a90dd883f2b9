// smem-limit: opts the kernel in to the bytes that it is launched with.
#include "checks/fixes/barriers/Hoisting.h"
#include "checks/fixes/layout/LaunchSite.h"
#include "checks/fixes/source/Names.h"
#include "checks/fixes/source/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace smem::fixes {

/// The macro that `Function` checks the runtime's results with; empty if it uses none.
static std::string checkMacroIn(const FunctionDecl &Function) {
  const ASTContext &AST = Function.getASTContext();
  for (const CallExpr *Call : nodesIn<CallExpr>(Function.getBody())) {
    const SourceRange Use =
        AST.getSourceManager().getExpansionRange(Call->getSourceRange()).getAsRange();
    const std::optional<Span> Text = spanOf(AST, Use);
    const auto [Macro, Rest] = (Text ? Text->text() : "").split('(');
    if (calleeName(*Call).starts_with("cuda") && Rest == textOf(AST, *Call) + ")")
      return Macro.str();
  }
  return "";
}

static std::string checkMacro(const FunctionDecl &Host) {
  std::vector<const FunctionDecl *> Functions = userFunctions(Host.getASTContext());
  Functions.push_back(&Host);
  for (const FunctionDecl *Function : llvm::reverse(Functions))
    if (std::string Macro = checkMacroIn(*Function); !Macro.empty())
      return Macro;
  return "";
}

/// Takes an opt-in out of a test on its size, along with a static that remembers the last size.
static void addUnconditional(Plan &Fixes, const Gap &OptIn, const Expr &Size) {
  const std::optional<Gap> BeforeIf = beforeOwningIf(OptIn);
  const std::optional<Span> Call = statementSpan(OptIn.ast(), *OptIn.next());
  if (!BeforeIf || !Call)
    return;
  const Expr &Condition = *conditionOf(*BeforeIf->next());
  const bool TestsSize = llvm::any_of(nodesIn<DeclRefExpr>(&Size), [&](const DeclRefExpr *Name) {
    return !usesOf(*Name->getDecl(), &Condition).empty();
  });
  std::vector<Edit> Edits = replaceAt(*BeforeIf, Call->dedented());
  if (!TestsSize || Edits.empty())
    return;
  const Stmt *Body = OptIn.function().getBody();
  for (const Stmt *Other : OptIn.statements()) {
    if (Other == OptIn.next())
      continue;
    const VarDecl *Memory = namedVariable(modifiedBy(*Other));
    if (!Memory || !Memory->isStaticLocal() ||
        usesOf(*Memory, Body).size() != usesOf(*Memory, BeforeIf->next()).size())
      return;
    for (const DeclStmt *Group : nodesIn<DeclStmt>(Body))
      if (Group->isSingleDecl() && Group->getSingleDecl() == Memory)
        if (const std::optional<Span> Text = statementSpan(OptIn.ast(), *Group))
          Edits.push_back(Text->remove());
  }
  Fixes.add(Edits, BeforeIf->where(), "opt in before every launch");
}

static void addMendedOptIns(Plan &Fixes, const LaunchSite &Site, const std::string &Kernel,
                            const std::string &Bytes) {
  const ASTContext &AST = Site.Statement.ast();
  for (const CallExpr *Call : nodesIn<CallExpr>(Site.host().getBody())) {
    if (!isOptIn(*Call) || textOf(AST, *Call->getArg(0)->IgnoreParenCasts()) != Kernel)
      continue;
    addUnconditional(Fixes, statementAround(Site.host(), *Call), *Call->getArg(2));
    const std::optional<Span> Size = spanOf(AST, Call->getArg(2)->getSourceRange());
    if (Size && Size->text() != Bytes)
      Fixes.add({Size->replace(Bytes)}, Size->where(), "opt in to '" + Bytes + "' bytes");
  }
}

/// Template arguments that the launch deduces have to be written out, and in a template by the
/// names of its parameters. Empty if one has no such name.
static std::string spellKernel(const FixRequest &Request, const LaunchSite &Site) {
  const std::string &Written = Request.Witness.Source->KernelSpelling;
  const TemplateArgumentList *Actual = Request.Kernel.getTemplateSpecializationArgs();
  const auto [Name, Explicit] = llvm::StringRef(Written).split('<');
  if (!Actual || !Name.rtrim().ends_with(Request.Witness.Subject->Entry) ||
      writtenArguments(Request.Kernel, *Site.Call).size() >= Actual->size())
    return Written;
  const Vocabulary Words = hostVocabulary(Request.Kernel, Site.host(), *Site.Call);
  const bool IsDependent =
      llvm::any_of(Site.Call->arguments(), std::mem_fn(&Expr::isTypeDependent));
  std::vector<std::string> Arguments;
  if (const llvm::StringRef Given = Explicit.rsplit('>').first.trim(); !Given.empty())
    Arguments.push_back(Given.str());
  for (const TemplateArgument &Deduced :
       Actual->asArray().drop_front(writtenArguments(Request.Kernel, *Site.Call).size())) {
    std::string &Text = Arguments.emplace_back();
    llvm::raw_string_ostream Out(Text);
    Deduced.print(Request.ast().getPrintingPolicy(), Out, /*IncludeType=*/false);
    if (IsDependent && !Words.Types.contains(Text))
      return "";
    Text = IsDependent ? Words.Types.at(Text) : Text;
  }
  return Name.str() + "<" + llvm::join(Arguments, ", ") + ">";
}

Plan planOptIn(const FixRequest &Request) {
  Plan Fixes;
  const std::optional<LaunchSite> Site = findLaunchSite(Request);
  if (!Site || !Site->Bytes)
    return Fixes;
  const Launch &Source = *Request.Witness.Source;
  const std::string Bytes = textOf(Request.ast(), *Site->Bytes);
  if (Bytes.empty() || Source.KernelSpelling.empty() ||
      anyNode(Site->Bytes, [](const Stmt &Node) { return modifiedBy(Node) != nullptr; }))
    return Fixes;
  addMendedOptIns(Fixes, *Site, Source.KernelSpelling, Bytes);

  // The call can also lower the limit, which would break a larger launch elsewhere.
  const bool MayBeSmall = !Site->Bytes->isValueDependent() &&
                          !constantValue(*Site->Bytes, Request.ast()) &&
                          Request.Witness.Subject->StaticBytes == 0;
  const std::string Guard = "if (" + asOperand(Bytes) + " > 48 * 1024)\n";
  const std::string Kernel = spellKernel(Request, *Site);
  if (Kernel.empty())
    return Fixes;
  const std::string Call = "cudaFuncSetAttribute(" + Kernel +
                           ", cudaFuncAttributeMaxDynamicSharedMemorySize, " + Bytes + ")";
  for (const std::string &Macro : {checkMacro(Site->host()), std::string()}) {
    const std::string Code =
        Macro.empty() ? Call + ";" : (llvm::Twine(Macro) + "(" + Call + ");").str();
    Fixes.add(insertAt(Site->Statement,
                       MayBeSmall ? Guard + indented(Code, indentUnit(Site->host())) : Code),
              Site->Statement.where(), "insert '" + Code + "' here");
  }
  return Fixes;
}

} // namespace smem::fixes
