#include "checks/lowering/KernelFinder.h"
#include "checks/dialect/ParsedFile.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace smem {

using namespace clang;

namespace {

/// Maps each kernel as it is written to its instances.
class KernelCollector : public DynamicRecursiveASTVisitor {
public:
  KernelCollector() { ShouldVisitTemplateInstantiations = true; }

  bool TraverseStmt(Stmt * /*Body*/) override { return true; }

  bool VisitFunctionDecl(FunctionDecl *Function) override {
    if (!Function->hasAttr<CUDAGlobalAttr>())
      return true;
    const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
    if (Pattern != nullptr && Pattern->isThisDeclarationADefinition()) {
      if (Function->doesThisDeclarationHaveABody() || Function->isInvalidDecl())
        Kernels[Pattern].insert(Function);
    } else if (Function->doesThisDeclarationHaveABody()) {
      auto &Instances = Kernels[Function];
      if (!Function->isTemplated())
        Instances.insert(Function);
    }
    return true;
  }

  llvm::MapVector<const FunctionDecl *, llvm::SetVector<const FunctionDecl *>> Kernels;
};

} // namespace

std::vector<FoundKernel> findKernels(ParsedFile &Parsed) {
  KernelCollector Collector;
  Collector.TraverseAST(Parsed.ast());
  DefinitionGraph Graph(Parsed);
  std::vector<FoundKernel> Kernels;
  for (const auto &[Written, Instances] : Collector.Kernels) {
    FoundKernel Kernel{Written->getNameAsString(), Written->getLocation(), Written};
    for (const FunctionDecl *Instance : Instances) {
      Reach Reached = Graph.reachOf(*Instance);
      llvm::append_range(Kernel.SharedVariables, Reached.SharedVariables);
      if (Reached.Broken)
        Kernel.Broken = Reached.Broken;
      else if (!Reached.SharedVariables.empty())
        Kernel.Instances.push_back({Instance, std::move(Reached.Definitions)});
    }
    Kernel.Uninstantiated = Instances.empty();
    Kernels.push_back(std::move(Kernel));
  }
  return Kernels;
}

} // namespace smem
