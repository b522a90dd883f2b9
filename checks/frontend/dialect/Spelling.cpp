#include "checks/frontend/dialect/Spelling.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

using namespace clang;

static bool mentionsPack(const Stmt *Part) {
  if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(Part))
    if (const auto *Parameter = dyn_cast<ParmVarDecl>(Name->getDecl()))
      if (const auto *Function = dyn_cast<FunctionDecl>(Parameter->getDeclContext()))
        if (const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern())
          return llvm::any_of(Pattern->parameters(), [&](const ParmVarDecl *Written) {
            return Written->isParameterPack() && Written->getDeclName() == Parameter->getDeclName();
          });
  return Part && llvm::any_of(Part->children(), mentionsPack);
}

std::string spell(const ASTContext &AST, const Expr *Written) {
  if (!Written || Written->isDefaultArgument() || mentionsPack(Written))
    return "";
  const StringRef Text =
      Lexer::getSourceText(CharSourceRange::getTokenRange(Written->getSourceRange()),
                           AST.getSourceManager(), AST.getLangOpts());
  if (!Text.empty() && !Text.contains('\n'))
    return Text.str();
  PrintingPolicy Policy = AST.getPrintingPolicy();
  Policy.SuppressImplicitBase = true;
  Policy.TerseOutput = true;
  std::string Printed;
  llvm::raw_string_ostream Out(Printed);
  Written->IgnoreImplicit()->printPretty(Out, nullptr, Policy, 0, " ", &AST);
  return Printed;
}

std::string spellPointee(const ASTContext &AST, const Expr *Pointer) {
  const auto *Taken = dyn_cast<UnaryOperator>(Pointer->IgnoreParenCasts());
  if (Taken && Taken->getOpcode() == UO_AddrOf)
    return spell(AST, Taken->getSubExpr());
  const std::string Text = spell(AST, Pointer);
  return Text.empty() ? "" : "(*" + Text + ")";
}

std::string spellMember(const std::string &Whole, StringRef Path) {
  if (Whole.empty())
    return "";
  return (!Path.empty() && Whole.starts_with('*') ? "(" + Whole + ")" : Whole) + Path.str();
}

std::string spellSide(const ASTContext &AST, const Expr *Shape, unsigned Side) {
  const Expr *Inner = Shape->IgnoreImplicit()->IgnoreParens();
  if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(Inner))
    return spellSide(AST, Cast->getSubExpr(), Side);
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Inner)) {
    if (Made->getNumArgs() == 3)
      return spell(AST, Made->getArg(Side));
    if (Made->getNumArgs() == 1)
      return spellSide(AST, Made->getArg(0), Side);
  }
  const std::string Whole = spell(AST, Inner);
  return spellMember(isa<AbstractConditionalOperator>(Inner) ? "(" + Whole + ")" : Whole,
                     std::string{'.', "xyz"[Side]});
}

} // namespace smem
