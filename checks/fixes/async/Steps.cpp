#include "checks/fixes/async/Steps.h"
#include "checks/fixes/source/Names.h"
#include "checks/fixes/source/Syntax.h"
#include "checks/model/DebugPlaces.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace smem::fixes {

static Mode queueOf(MissingOrder Missing) {
  if (Missing == MissingOrder::CopyWait)
    return Mode::Copies;
  if (Missing == MissingOrder::BulkWait)
    return Mode::BulkCopies;
  return Missing == MissingOrder::MatrixWait ? Mode::Matrices : Mode::None;
}

std::vector<Step> stepsOf(const FixRequest &Request, Effect Kind) {
  std::vector<Step> Steps;
  for (const Site &Each : Request.Flow.Code->Sites) {
    if (Each.Spec.Kind != Kind || Each.Spec.Variant != queueOf(Request.Witness.Missing))
      continue;
    const std::vector<Gap> Levels = gapsAlong(
        pathTo(Request.Source, Request.Kernel, callStackOf(*Each.Inst, *Request.Witness.Subject)));
    const auto Own = llvm::find_if(Levels, [&](const Gap &Level) {
      return isa_and_present<Expr, AsmStmt>(Level.next()) &&
             Request.Flow.sitesOf(Level).size() == 1;
    });
    const auto *Count = Kind == Effect::WaitGroups && !Each.Spec.has(flag::Converged)
                            ? dyn_cast<llvm::ConstantInt>(Each.Inst->getOperand(1))
                            : nullptr;
    if (Own != Levels.end())
      Steps.push_back({*Own, Levels, Count ? Count->getSExtValue() : 0});
  }
  return Steps;
}

/// The arguments, template arguments and operands of a statement.
static std::vector<const Expr *> operandsOf(const Stmt *Statement) {
  std::vector<const Expr *> Operands;
  if (const auto *Assembly = dyn_cast<AsmStmt>(Statement))
    llvm::append_range(Operands, Assembly->inputs());
  const CallExpr *Call = asCall(Statement);
  if (!Call)
    return Operands;
  llvm::append_range(Operands, Call->arguments());
  if (const auto *Callee = dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreImplicit()))
    for (const TemplateArgumentLoc &Given : Callee->template_arguments())
      if (Given.getArgument().getKind() == TemplateArgument::Expression)
        Operands.push_back(Given.getSourceExpression());
  return Operands;
}

std::optional<Span> Step::count() const {
  const ASTContext &AST = Statement.ast();
  for (const Gap &Level : llvm::make_range(llvm::find(Levels, Statement), Levels.end()))
    for (const Expr *Operand : operandsOf(Level.next()))
      if (constantValue(*Operand, AST) == Pending)
        return spanOf(AST, Operand->getSourceRange());
  // A number in a wrapper's own instruction is what its name promises to every caller.
  const auto *Assembly = dyn_cast<GCCAsmStmt>(Statement.next());
  const std::optional<Span> Text = Assembly ? statementSpan(AST, *Assembly) : std::nullopt;
  const std::string Number = std::to_string(Pending);
  const size_t At = Text ? Text->text().find(" " + Number + ";", Text->text().find("wait_group"))
                         : llvm::StringRef::npos;
  if (At == llvm::StringRef::npos)
    return std::nullopt;
  return Text->slice(Text->Begin + At + 1, Text->Begin + At + 1 + Number.size());
}

static const CallExpr *findCall(const Stmt *Root, llvm::StringRef Name) {
  for (const CallExpr *Call : nodesIn<CallExpr>(Root))
    if (calleeName(*Call) == Name)
      return Call;
  return nullptr;
}

bool StepWriter::isLibraryCopy() const {
  const CallExpr *Copy = findCall(Issue.next(), "memcpy_async");
  return Copy && Copy->getNumArgs() != 0;
}

/// It is told by the copy's first or last argument.
std::string StepWriter::libraryWait(const Gap &Place) const {
  const CallExpr *Copy = findCall(Issue.next(), "memcpy_async");
  const ASTContext &AST = Issue.ast();
  const Expr &Last = *Copy->getArg(Copy->getNumArgs() - 1);
  const bool IsTracked =
      llvm::is_contained<llvm::StringRef>({"pipeline", "barrier"}, className(Last.getType()));
  if (!isVisibleAt(IsTracked ? Last : *Copy->getArg(0), Place))
    return "";
  if (className(Last.getType()) == "pipeline")
    return asOperand(textOf(AST, Last)) + ".consumer_wait();";
  if (className(Last.getType()) == "barrier")
    return asOperand(textOf(AST, Last)) + ".arrive_and_wait();";
  const std::string Callee = textOf(AST, *Copy->getCallee());
  return Callee.substr(0, Callee.find("memcpy_async")) + "wait(" + textOf(AST, *Copy->getArg(0)) +
         ");";
}

/// It is guarded if the file also builds for older targets.
std::string StepWriter::assembly(const llvm::Twine &Instructions,
                                 const llvm::Twine &Operands) const {
  std::string Code =
      ("asm volatile(\"" + Instructions + "\" ::" + Operands + ": \"memory\");").str();
  const std::optional<Span> Text = statementSpan(Issue.ast(), *Issue.next());
  if (!Text || !Text->Buffer.contains("__CUDA_ARCH__"))
    return Code;
  const bool IsForAmpere = Request.Witness.Missing == MissingOrder::CopyWait;
  return std::string("#if __CUDA_ARCH__ >= ") + (IsForAmpere ? "800\n" : "900\n") + Code +
         "\n#endif";
}

Mode StepWriter::queue() const { return queueOf(Request.Witness.Missing); }

bool StepWriter::usesPrimitives() const {
  return findCall(Issue.next(), "__pipeline_memcpy_async") != nullptr;
}

std::string StepWriter::prefix() const {
  const Mode Queue = queue();
  return Queue == Mode::Copies     ? "cp.async."
         : Queue == Mode::Matrices ? "wgmma."
                                   : "cp.async.bulk.";
}

/// A function of the file that is just this instruction, with `Count` for its template parameter.
std::string StepWriter::callOfWrapper(const std::string &Instruction,
                                      const std::string &Count) const {
  for (const FunctionDecl *Function : userFunctions(Request.ast())) {
    const std::vector<const GCCAsmStmt *> Inside = nodesIn<GCCAsmStmt>(Function->getBody());
    const FunctionTemplateDecl *Template = Function->getDescribedFunctionTemplate();
    const unsigned Parameters = Template ? Template->getTemplateParameters()->size() : 0;
    if (Inside.empty() || !Function->param_empty() || Parameters != (Count.empty() ? 0 : 1) ||
        !Function->getDeclContext()->isFileContext() ||
        !nodesIn<CallExpr>(Function->getBody()).empty() ||
        llvm::none_of(Inside, [&](const GCCAsmStmt *Own) {
          const std::string Text = Own->getAsmString();
          return llvm::StringRef(Text).contains(Instruction) && llvm::count(Text, ';') == 1;
        }))
      continue;
    const bool IsInScope = Function->getDeclContext()->Encloses(Request.Kernel.getDeclContext());
    return (IsInScope ? Function->getNameAsString() : Function->getQualifiedNameAsString()) +
           (Count.empty() ? "" : "<" + Count + ">") + "();";
  }
  return "";
}

std::string StepWriter::commit() const {
  if (usesPrimitives())
    return "__pipeline_commit();";
  const std::string Instruction = prefix() + "commit_group";
  const std::string Own = callOfWrapper(Instruction, "");
  return Own.empty() ? assembly(Instruction + (queue() == Mode::Matrices ? ".sync.aligned;" : ";"))
                     : Own;
}

std::string StepWriter::wait(const std::string &Pending) const {
  if (usesPrimitives())
    return "__pipeline_wait_prior(" + Pending + ");";
  std::string Instruction = prefix() + "wait_group";
  if (std::string Own = callOfWrapper(Instruction, Pending); !Own.empty())
    return Own;
  Instruction += queue() == Mode::Matrices ? ".sync.aligned " : " ";
  if (llvm::all_of(Pending, llvm::isDigit))
    return assembly(Instruction + Pending + ";");
  return assembly(Instruction + "%0;", "\"n\"(" + Pending + ") ");
}

std::string StepWriter::waitForAll() const {
  if (queue() != Mode::Copies || usesPrimitives())
    return commit() + "\n" + wait("0");
  if (std::string Own = callOfWrapper("cp.async.wait_all", ""); !Own.empty())
    return Own;
  return callOfWrapper("cp.async.wait_group", "0").empty() ? assembly("cp.async.wait_all;")
                                                           : commit() + "\n" + wait("0");
}

std::string StepWriter::proxyFence() const {
  const std::string Own = callOfWrapper("fence.proxy.async", "");
  return Own.empty() ? assembly("fence.proxy.async.shared::cta;") : Own;
}

} // namespace smem::fixes
