// smem-unstated-assumption: checks the condition before the launch, as the file checks others.
#include "checks/fixes/Proposal.h"
#include "checks/fixes/layout/LaunchSite.h"
#include "checks/fixes/source/Syntax.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace smem::fixes {

/// The macros that `Function` hands a comparison as their first argument, and that can end it.
/// Each comes with whether it is also given a message.
static void addCheckMacros(const FunctionDecl &Function,
                           std::vector<std::pair<std::string, bool>> &Macros) {
  const ASTContext &AST = Function.getASTContext();
  const SourceManager &Sources = AST.getSourceManager();
  for (const BinaryOperator *Test : nodesIn<BinaryOperator>(Function.getBody())) {
    if ((!Test->isComparisonOp() && Test->getOpcode() != BO_LAnd) ||
        !Test->getOperatorLoc().isMacroID())
      continue;
    const std::optional<Span> Use =
        spanOf(AST, Sources.getExpansionRange(Test->getOperatorLoc()).getAsRange());
    const std::string Condition = textOf(AST, *Test);
    auto [Macro, Rest] = (Use ? Use->text() : "").split('(');
    if (Rest = Rest.ltrim();
        !Condition.empty() && Rest.consume_front(Condition) && Use->startsLine())
      Macros.emplace_back(Macro.rtrim(), Rest.ltrim().starts_with(","));
  }
}

/// Before the first `#include` of the function's file, or else at its start.
static Edit includeAbove(const Span &Function, llvm::StringRef Header) {
  const llvm::StringRef Above = Function.Buffer.take_front(Function.Begin);
  const size_t First = Above.starts_with("#include") ? 0 : Above.find("\n#include");
  const size_t Start = Above.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  const size_t Place = First == llvm::StringRef::npos || First == 0 ? Start : First + 1;
  return Function.slice(Place, Place).replace(("#include <" + Header + ">\n").str(), "");
}

Plan planHostCheck(const FixRequest &Request) {
  Plan Fixes;
  const std::optional<LaunchSite> Site = findLaunchSite(Request);
  if (!Site || !Request.Witness.CanCheckAssumption)
    return Fixes;
  const std::string &Condition = Request.Witness.Assumption;
  std::vector<std::pair<std::string, bool>> Macros;
  addCheckMacros(Site->host(), Macros);
  for (const FunctionDecl *Function : userFunctions(Request.ast()))
    if (Request.ast().getSourceManager().isWrittenInSameFile(Function->getLocation(),
                                                             Site->host().getLocation()))
      addCheckMacros(*Function, Macros);
  const std::string Message = ", \"" + Request.Witness.Subject->Name + " needs " + Condition + "\"";
  for (const auto &[Macro, TakesMessage] : Macros)
    Fixes.insert(
        Site->Statement,
        llvm::formatv("{0}({1}{2});", Macro, Condition, TakesMessage ? Message : "").str());

  const std::string Assertion = "assert(" + Condition + ");";
  std::vector<Edit> Edits = insertAt(Site->Statement, Assertion);
  const std::optional<Span> Name = spanOf(Request.ast(), Site->host().getLocation());
  if (Edits.empty() || !Name)
    return Fixes;
  if (!Name->Buffer.contains("<cassert>") && !Name->Buffer.contains("assert.h>"))
    Edits.insert(Edits.begin(), includeAbove(*Name, "cassert"));
  Fixes.add(Edits, Site->Statement.where(), "insert '" + Assertion + "' here");
  return Fixes;
}

} // namespace smem::fixes
