#include "checks/fixes/layout/CountUses.h"
#include "checks/fixes/layout/LaunchSite.h"
#include "checks/fixes/source/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace smem::fixes {

/// No GPU limits a block to less.
static constexpr int64_t SmallestLimit = 16 * 1024;
static constexpr unsigned MaxDepth = 4;

static bool servesWithin(const ValueDecl &Declared, ASTContext &AST, unsigned Depth);

/// Whether `Part`, a child of `Parent`, is a launch's byte count.
static bool isLaunchBytes(const Stmt &Parent, const Stmt &Part) {
  if (const auto *Member = dyn_cast_if_present<MemberExpr>(modifiedBy(Parent)))
    return llvm::is_contained<llvm::StringRef>({"dynamicSmemBytes", "sharedMemBytes"},
                                               Member->getMemberDecl()->getName());
  const auto *Call = dyn_cast<CallExpr>(&Parent);
  const std::optional<unsigned> Position = Call ? positionOfBytes(*Call) : std::nullopt;
  return Position && *Position < Call->getNumArgs() && Call->getArg(*Position) == &Part;
}

static bool isLimit(const Expr &Value, const ASTContext &AST) {
  const std::string Text = llvm::StringRef(textOf(AST, Value)).lower();
  return constantValue(Value, AST) >= SmallestLimit || Text.find("shared") != std::string::npos ||
         Text.find("smem") != std::string::npos;
}

/// Follows a value up through the arithmetic that it is part of.
static bool endsAsCount(const CodePath &ToUse, ASTContext &AST, unsigned Depth) {
  for (size_t Index = ToUse.size(); Index-- > 1;) {
    const Stmt &Part = *ToUse[Index].Node;
    const Stmt &Parent = *ToUse[Index - 1].Node;
    if (isLaunchBytes(Parent, Part) || modifiedBy(Parent) == &Part)
      return true;
    if (const VarDecl *Target = namedVariable(modifiedBy(Parent)))
      return servesWithin(*Target, AST, Depth + 1);
    if (const auto *Group = dyn_cast<DeclStmt>(&Parent))
      return llvm::all_of(variablesIn(Group), [&](const VarDecl *Target) {
        return Target->getInit() != &Part || servesWithin(*Target, AST, Depth + 1);
      });
    if (isa<ReturnStmt>(Parent))
      return servesWithin(*ToUse.back().Function, AST, Depth + 1);
    const auto Binary = asBinary(Parent);
    if (Binary && BinaryOperator::isRelationalOp(Binary->Opcode))
      return isLimit(*(Binary->Left == &Part ? Binary->Right : Binary->Left), AST);
    if (const auto *Call = dyn_cast<CallExpr>(&Parent);
        Call && !Binary && Call->getCallee() != &Part) {
      const llvm::StringRef Name = calleeName(*Call);
      if (Name != "max")
        return isOptIn(*Call) || Name.starts_with("cudaOccupancy") || Name.ends_with("printf");
    } else if (!isa<CastExpr, ParenExpr, BinaryOperator, ConditionalOperator, FullExpr, CallExpr,
                    MaterializeTemporaryExpr>(Parent) ||
               conditionOf(Parent) == &Part) {
      return false;
    }
  }
  return false;
}

static bool names(const Stmt &Node, const ValueDecl &Declared) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Node))
    return Name->getDecl()->getLocation() == Declared.getLocation();
  const auto *Unresolved = dyn_cast<OverloadExpr>(&Node);
  return Unresolved && Unresolved->getName() == Declared.getDeclName();
}

static bool servesWithin(const ValueDecl &Declared, ASTContext &AST, unsigned Depth) {
  const auto *Owner = dyn_cast_if_present<FunctionDecl>(Declared.getParentFunctionOrMethod());
  const SourceManager &Sources = AST.getSourceManager();
  const auto *Function = dyn_cast<FunctionDecl>(&Declared);
  // What a header declares may have users in other files.
  if (Depth > MaxDepth || isa<CXXMethodDecl>(Declared) ||
      (!Owner && (!Sources.isInMainFile(Declared.getCanonicalDecl()->getLocation()) ||
                  (!Function && Declared.isExternallyVisible()))))
    return false;
  size_t Uses = 0;
  for (const FunctionDecl *User : Owner ? std::vector{Owner} : userFunctions(AST))
    for (const Stmt *Node : nodesIn<Stmt>(User->getBody())) {
      if (!names(*Node, Declared))
        continue;
      if (!endsAsCount(pathTo(*User, *Node), AST, Depth))
        return false;
      ++Uses;
    }
  // Outside a function, a name may also size an array or give a template argument.
  return Owner ||
         countWord(Sources.getBufferData(Sources.getMainFileID()), Declared.getName()) == Uses + 1;
}

bool servesOnlyAsCount(const ValueDecl &Declared, ASTContext &AST) {
  return Declared.getIdentifier() && servesWithin(Declared, AST, 0);
}

bool isArgumentWithOtherUses(const Expr &Part, const FunctionDecl &Host) {
  ASTContext &AST = Host.getASTContext();
  const SourceManager &Sources = AST.getSourceManager();
  SourceLocation Parameter;
  if (!Sources.isMacroArgExpansion(Part.getBeginLoc(), &Parameter))
    return false;
  const FileID Expansion = Sources.getFileID(Parameter);
  const llvm::StringRef Definition(Sources.getCharacterData(Sources.getComposedLoc(Expansion, 0)),
                                   Sources.getFileIDSize(Expansion));
  const llvm::StringRef Name(
      Sources.getCharacterData(Parameter),
      Lexer::MeasureTokenLength(Sources.getSpellingLoc(Parameter), Sources, AST.getLangOpts()));
  std::set<SourceLocation> AsCount;
  for (const Expr *Use : nodesIn<Expr>(Host.getBody()))
    if (Sources.getSpellingLoc(Use->getBeginLoc()) == Sources.getSpellingLoc(Part.getBeginLoc()) &&
        endsAsCount(pathTo(Host, *Use), AST, 0))
      AsCount.insert(Use->getBeginLoc());
  return AsCount.size() < countWord(Definition, Name);
}

std::vector<const Expr *> privateDefinitionsOf(const Expr &Use, ASTContext &AST) {
  std::vector<const Expr *> Definitions;
  if (const CallExpr *Call = asCall(&Use)) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (Callee && Callee->hasBody(Callee) && servesOnlyAsCount(*Callee, AST))
      for (const ReturnStmt *Result : nodesIn<ReturnStmt>(Callee->getBody()))
        Definitions.push_back(Result->getRetValue());
    return Definitions;
  }
  const VarDecl *Variable = namedVariable(&Use);
  if (!Variable || isa<ParmVarDecl>(Variable) || !servesOnlyAsCount(*Variable, AST))
    return Definitions;
  if (Variable->hasInit() && Variable->getInitStyle() == VarDecl::CInit)
    Definitions.push_back(Variable->getInit());
  if (const auto *Owner = dyn_cast_if_present<FunctionDecl>(Variable->getParentFunctionOrMethod()))
    for (const BinaryOperator *Store : nodesIn<BinaryOperator>(Owner->getBody()))
      if (Store->isAssignmentOp() && namedVariable(Store->getLHS()) == Variable)
        Definitions.push_back(Store->getRHS());
  return Definitions;
}

size_t launchesWith(const VarDecl &Variable, const FunctionDecl &Host) {
  return llvm::count_if(nodesIn<Stmt>(Host.getBody()), [&](const Stmt *Parent) {
    return llvm::any_of(Parent->children(), [&](const Stmt *Part) {
      return Part && isLaunchBytes(*Parent, *Part) && !usesOf(Variable, Part).empty();
    });
  });
}

} // namespace smem::fixes
