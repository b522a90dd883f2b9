#include "checks/fixes/layout/Wrappers.h"
#include "checks/fixes/layout/ByteCount.h"
#include "checks/fixes/layout/CountUses.h"
#include "checks/fixes/source/Names.h"
#include "checks/fixes/source/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace smem::fixes {

static const ParmVarDecl *asParameter(const Expr *Value) {
  return dyn_cast_if_present<ParmVarDecl>(namedVariable(Value));
}

static bool kernelIsParameter(const LaunchSite &Site) {
  if (isa<CUDAKernelCallExpr>(Site.Call))
    return asParameter(Site.Call->getCallee()) != nullptr;
  const unsigned Position = calleeName(*Site.Call).contains("KernelEx") ? 1 : 0;
  return calleeName(*Site.Call).starts_with("cudaLaunch") && Position < Site.Call->getNumArgs() &&
         asParameter(Site.Call->getArg(Position));
}

bool launchesForCaller(const LaunchSite &Site) {
  const ParmVarDecl *Count = asParameter(Site.Bytes);
  return kernelIsParameter(Site) || (Count && servesOnlyAsCount(*Count, Count->getASTContext()));
}

/// `Name`, which is a parameter of `Wrapper` or a member of one, as `Call` would write it.
static std::string nameInCaller(llvm::StringRef Name, const FunctionDecl &Wrapper,
                                const CallExpr &Call) {
  const auto [Whole, Member] = Name.split('.');
  for (const auto [Parameter, Passed] : llvm::zip(Wrapper.parameters(), Call.arguments())) {
    if (Parameter->getName() != Whole || Parameter->isParameterPack() ||
        mayChange(Wrapper.getBody(), *Parameter))
      continue;
    const std::string Text = textOf(Wrapper.getASTContext(), *Passed);
    if (className(Parameter->getType()) == "dim3" && Member.size() == 1)
      return dimensionOf(*Passed, Member.front(), Wrapper.getASTContext());
    return Member.empty() || Text.empty() ? Text : asOperand(Text) + "." + Member.str();
  }
  return "";
}

static std::vector<const CallExpr *> callsOf(const FunctionDecl &Wrapper) {
  std::vector<const CallExpr *> Calls;
  for (const FunctionDecl *Caller : userFunctions(Wrapper.getASTContext()))
    for (const CallExpr *Call : nodesIn<CallExpr>(Caller->getBody()))
      if (Wrapper.getIdentifier() && calleeName(*Call) == Wrapper.getName())
        Calls.push_back(Call);
  return Calls;
}

/// Adds a parameter after the block's, passes `Bytes` in `Own`, and passes zero in other calls.
static std::vector<Edit> addParameter(const FixRequest &Request, const LaunchSite &Site,
                                      const CallExpr &Own, const std::string &Bytes) {
  const FunctionDecl &Wrapper = Site.host();
  const ASTContext &AST = Request.ast();
  const ParmVarDecl *Block = asParameter(Site.Block);
  // Callers in other files could not be changed.
  const bool IsPrivate = (Wrapper.isTemplated() || !Wrapper.isExternallyVisible()) &&
                         AST.getSourceManager().isInMainFile(Wrapper.getLocation()) &&
                         !Wrapper.getPreviousDecl();
  if (!IsPrivate || !Block || Block->hasDefaultArg())
    return {};
  const std::string Name = freshName("sharedBytes", Wrapper, Request.Source);
  const std::optional<Span> Declaration = spanOf(AST, Block->getSourceRange());
  const std::optional<Span> Zero =
      Site.Bytes ? spanOf(AST, Site.Bytes->getSourceRange()) : std::nullopt;
  std::vector<Edit> Edits = Zero ? std::vector{Zero->replace(Name)} : addByteCount(Site, Name);
  if (!Declaration || Edits.empty() || (Site.Bytes && constantValue(*Site.Bytes, AST) != 0))
    return {};
  Edits.push_back(Declaration->back().replace(", size_t " + Name));
  for (const CallExpr *Call : callsOf(Wrapper)) {
    const unsigned Position = Block->getFunctionScopeIndex();
    const std::optional<Span> Passed = Position < Call->getNumArgs()
                                           ? spanOf(AST, Call->getArg(Position)->getSourceRange())
                                           : std::nullopt;
    if (!Passed)
      return {};
    Edits.push_back(Passed->back().replace(", " + (Call == &Own ? Bytes : "0")));
  }
  return Edits;
}

void addCountInCaller(Plan &Fixes, const FixRequest &Request, const LaunchSite &Site,
                      const std::optional<Footprint> &Touched,
                      llvm::MutableArrayRef<SizeFormula> Needed) {
  const CallStack &Calls = Request.Witness.Source->Site;
  const auto Outer = llvm::find_if(llvm::drop_begin(Calls), [&](const Frame &Call) {
    return !Call.InLibrary && Call.Where != userLocation(Calls);
  });
  const FunctionDecl *Caller =
      Outer == Calls.end() ? nullptr : Request.Source.functionAround(Outer->Where);
  if (!Caller)
    return;
  const std::vector<const CallExpr *> All = callsOf(Site.host());
  const auto Own = llvm::find_if(All, [&](const CallExpr *Call) {
    return covers(Request.ast().getSourceManager(), Call->getSourceRange(),
                  Request.Source.find(Outer->Where));
  });
  if (Own == All.end())
    return;
  forEachInput(Needed, [&](SizeInput &Input) {
    Input.OnHost = nameInCaller(Input.OnHost, Site.host(), **Own);
  });
  const Vocabulary Words = hostVocabulary(Request.Kernel, *Caller, **Own);
  const ParmVarDecl *Count = asParameter(Site.Bytes);
  if (Count && Count->getFunctionScopeIndex() < (*Own)->getNumArgs())
    ByteCount(Request, *Caller, **Own, *(*Own)->getArg(Count->getFunctionScopeIndex()), Words)
        .addMends(Fixes, Touched, Needed);
  else if (const auto Bytes = Count ? std::nullopt : spellBytes(Needed, Words))
    Fixes.add(addParameter(Request, Site, **Own, *Bytes), Outer->Where,
              "pass '" + *Bytes + "' bytes through a new parameter");
}

void addCountInMacro(Plan &Fixes, const LaunchSite &Site, const std::string &Bytes) {
  const ASTContext &AST = Site.Statement.ast();
  const SourceManager &Sources = AST.getSourceManager();
  const SourceLocation BlockEnd = Site.BeforeBytes->getEndLoc();
  const std::optional<Span> Passed = spanOf(AST, Site.BeforeBytes->getSourceRange());
  if (!Passed || !Sources.isMacroArgExpansion(BlockEnd))
    return;
  const SourceLocation InBody = Sources.getImmediateExpansionRange(BlockEnd).getBegin();
  const llvm::StringRef Macro = Lexer::getImmediateMacroName(InBody, Sources, AST.getLangOpts());
  const std::optional<Span> Use = spanOf(AST, Sources.getSpellingLoc(InBody));
  // Its definition and this use.
  if (!Use || !Sources.isInMainFile(Sources.getSpellingLoc(InBody)) ||
      countWord(Use->Buffer, Macro) != 2) {
    Fixes.ByHand = Note{Site.Statement.where(), "the macro '" + Macro.str() +
                                                    "' may have other uses; make it launch with '" +
                                                    Bytes + "' bytes here"};
    return;
  }
  const size_t Open = Use->Buffer.take_front(Use->Begin).rfind((Macro + "(").str());
  const Span List = Use->slice(Open + Macro.size() + 1, Use->Buffer.find(')', Open));
  for (llvm::StringRef Parameter : llvm::split(List.text(), ',')) {
    Parameter = Parameter.trim();
    const size_t End = Parameter.end() - Use->Buffer.begin();
    if (Parameter == Use->text())
      Fixes.add({Use->slice(End, End).replace(", sharedBytes"),
                 Use->back().replace(", sharedBytes"), Passed->back().replace(", " + Bytes)},
                Passed->where(), "pass '" + Bytes + "' bytes through a new parameter");
  }
}

} // namespace smem::fixes
