#include "checks/frontend/host/Launches.h"
#include "checks/frontend/host/Interpreter.h"
#include "clang/Basic/SourceManager.h"

namespace smem {

using namespace clang;
using namespace host;

/// In AST nodes evaluated, at about a microsecond each. Once an entry's share is spent, calls are
/// no longer followed, so what remains costs one pass over each function.
static constexpr int64_t StepsPerEntry = 400'000;
static constexpr int64_t StepsPerFile = 1'000'000;

static std::set<SourceLocation> placesInFiles(const ASTContext &AST, ArrayRef<SourceLocation> All) {
  std::set<SourceLocation> Places;
  for (const SourceLocation Where : All)
    Places.insert(AST.getSourceManager().getFileLoc(Where));
  return Places;
}

static std::vector<Trace> traceEntries(ASTContext &AST, CallGraph &Graph,
                                       ArrayRef<SourceLocation> ParseErrors,
                                       const FixedResults &Fixed) {
  std::vector<Trace> Traces;
  const std::set<SourceLocation> Errors = placesInFiles(AST, ParseErrors);
  llvm::DenseSet<const FunctionDecl *> Entered;
  llvm::SetVector<const FunctionDecl *> Mentioned;
  int64_t StepsLeft = StepsPerFile;
  const auto Run = [&](const FunctionDecl &Entry, Start How) {
    Interpreter Host(AST, Graph, Errors, Fixed, std::min(StepsLeft, StepsPerEntry));
    Traces.push_back(Host.run(Entry, How));
    StepsLeft -= Host.stepsTaken();
    Entered.insert_range(Traces.back().Entered);
    Mentioned.insert_range(Traces.back().Mentioned);
  };

  for (const FunctionDecl *Entry : Graph.entries()) {
    Run(*Entry, Entry->isMain() ? Start::MainWithoutArguments : Start::FromOutside);
    if (Entry->isMain() && Entry->getNumParams() > 0 && Entry->getParamDecl(0)->isReferenced())
      Run(*Entry, Start::MainWithArguments);
  }
  // Each of these runs can mention more.
  for (size_t Next = 0; Next != Mentioned.size(); ++Next)
    if (!Entered.contains(Mentioned[Next]) && !Graph.isWantedOutside(*Mentioned[Next]))
      Run(*Mentioned[Next], Start::FromUnfollowedCall);
  return Traces;
}

/// Each may cost a parse, so only those are asked for that a block or a count of bytes depends on.
static FixedResults resultsInSizes(ArrayRef<Trace> Traces, ResultFinder FindResult) {
  llvm::SetVector<const FunctionDecl *> Wanted;
  for (const Trace &Run : Traces)
    for (const auto &[Held, Callee] : Run.OutsideResults)
      if (!Wanted.contains(Callee) && llvm::any_of(Run.Launches, [&](const TracedLaunch &Each) {
            return Run.Unknowns.isIn(Held, Each.Written.DynamicBytes.Value) ||
                   Run.Unknowns.isIn(Held, threadsOf(Each.Written));
          }))
        Wanted.insert(Callee);
  FixedResults Fixed;
  for (const FunctionDecl *Callee : Wanted)
    if (std::optional<Unknown> Found = FindResult(*Callee))
      Fixed[Callee] = std::move(*Found);
  return Fixed;
}

HostCode::HostCode(ASTContext &AST, ArrayRef<const FunctionDecl *> Kernels,
                   ArrayRef<const FunctionDecl *> PlainKernels,
                   ArrayRef<SourceLocation> ParseErrors, ResultFinder FindResult) {
  if (Kernels.empty() && PlainKernels.empty())
    return;
  CallGraph Graph(AST, Kernels, PlainKernels);
  Traces = traceEntries(AST, Graph, ParseErrors, FixedResults());
  if (const FixedResults Fixed = resultsInSizes(Traces, FindResult); !Fixed.empty())
    Traces = traceEntries(AST, Graph, ParseErrors, Fixed);
}

HostCode::~HostCode() = default;

std::vector<const FunctionDecl *> HostCode::functionsRead() const {
  llvm::SetVector<const FunctionDecl *, std::vector<const FunctionDecl *>> Read;
  for (const Trace &Run : Traces)
    for (const FunctionDecl *Function : Run.Entered)
      if (!isDeviceOnly(*Run.Entry) && !isInLibrary(*Function))
        Read.insert(Function);
  return Read.takeVector();
}

std::vector<Route> HostCode::routesTo(const FunctionDecl &Kernel) const {
  return routesIn(Traces, &Kernel);
}

std::set<std::string> HostCode::entriesOf(const FunctionDecl &Kernel) const {
  std::set<std::string> Names;
  for (const Trace &Run : Traces)
    if (std::ranges::find(Run.Launches, &Kernel, &TracedLaunch::Target) != Run.Launches.end())
      Names.insert(Run.Entry->getNameAsString());
  return Names;
}

std::vector<StandingOptIn> HostCode::optIns() const { return optInsIn(Traces); }

bool HostCode::startsAtMain() const {
  return llvm::any_of(Traces, [](const Trace &Run) { return Run.Entry->isMain(); });
}

std::optional<Unknown> fixedResultOf(const FunctionDecl &Definition,
                                     ArrayRef<SourceLocation> ParseErrors) {
  ASTContext &AST = Definition.getASTContext();
  CallGraph Graph(AST, {}, {});
  const Trace Run =
      Interpreter(AST, Graph, placesInFiles(AST, ParseErrors), FixedResults(), StepsPerEntry)
          .run(Definition, Start::FromOutside);
  if (const std::optional<int64_t> Number = Run.Returned.asConstant())
    return Unknown{.Min = *Number, .Max = *Number};
  const auto *Returned = Run.Returned.as<HostExpr>();
  const std::optional<unsigned> Index =
      Returned ? Returned->withoutConversions().asUnknown() : std::nullopt;
  if (!Index || Run.Unknowns.all()[*Index].ByGpu.empty())
    return std::nullopt;
  return Run.Unknowns.all()[*Index];
}

Summary summarizeHostCode(ASTContext &AST, ArrayRef<SourceLocation> ParseErrors) {
  CallGraph Graph(AST);
  const std::vector<Trace> Traces = traceEntries(AST, Graph, ParseErrors, FixedResults());
  return {routesIn(Traces, nullptr), optInsIn(Traces)};
}

} // namespace smem
