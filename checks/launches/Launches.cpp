#include "checks/launches/Launches.h"
#include "checks/launches/Interpreter.h"

namespace smem {

using namespace clang;
using namespace host;

/// In AST nodes evaluated, at about a microsecond each. Once an entry's share is spent, calls are
/// no longer followed, so what remains costs one pass over each function.
static constexpr int64_t StepsPerEntry = 400'000;
static constexpr int64_t StepsPerFile = 1'500'000;

std::vector<Launch> findLaunches(ASTContext &AST, ArrayRef<const FunctionDecl *> Kernels) {
  if (Kernels.empty())
    return {};
  CallGraph Graph(AST, Kernels);
  std::vector<Trace> Traces;
  llvm::DenseSet<const FunctionDecl *> Entered;
  llvm::SetVector<const FunctionDecl *> Mentioned;
  int64_t StepsLeft = StepsPerFile;
  const auto Run = [&](const FunctionDecl &Entry, Start How) {
    Interpreter Host(AST, Graph, std::min(StepsLeft, StepsPerEntry));
    Traces.push_back(Host.run(Entry, How));
    StepsLeft -= Host.stepsTaken();
    Entered.insert_range(Traces.back().Entered);
    Mentioned.insert_range(Traces.back().Mentioned);
  };

  for (const FunctionDecl *Entry : Graph.entries()) {
    if (Entry->isMain())
      Run(*Entry, Start::MainWithoutArguments);
    if (!Entry->isMain())
      Run(*Entry, Start::FromOutside);
    else if (Entry->getNumParams() > 0 && Entry->getParamDecl(0)->isReferenced())
      Run(*Entry, Start::MainWithArguments);
  }
  // Each of these runs can mention more.
  for (size_t Next = 0; Next != Mentioned.size(); ++Next)
    if (!Entered.contains(Mentioned[Next]))
      Run(*Mentioned[Next], Start::FromUnfollowedCall);
  return distilLaunches(Traces);
}

} // namespace smem
