#include "checks/frontend/dialect/Actions.h"
#include "checks/frontend/dialect/DeclarationMends.h"
#include "checks/frontend/dialect/EmbeddedHeaders.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTWriter.h"

namespace smem {
namespace {

using namespace clang;

bool isInStandardLibrary(const Decl &Function) {
  for (const DeclContext *Scope = Function.getDeclContext(); Scope != nullptr;
       Scope = Scope->getParent())
    if (Scope->isStdNamespace())
      return true;
  return false;
}

/// Whether a function's body can have no bearing on a kernel or a launch.
bool isIrrelevantBody(const Decl &Function) {
  const FunctionDecl *Body = Function.getAsFunction();
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  const SourceLocation Where = Sources.getExpansionLoc(Function.getLocation());
  if (Body == nullptr || !Sources.isInSystemHeader(Where) || Body->hasAttr<CUDADeviceAttr>() ||
      Body->hasAttr<CUDAGlobalAttr>())
    return false;
  // A library's template may launch the user's kernel, and our stand-ins hold what launches need.
  return Body->isTemplated() ? isInStandardLibrary(Function)
                             : !Sources.getFilename(Where).starts_with(EmbeddedRoot);
}

template <typename Consumer> class InDialect : public Consumer {
public:
  template <typename... Arguments>
  explicit InDialect(CompilerInstance &Compiler, Arguments &&...Given)
      : Consumer(std::forward<Arguments>(Given)...), Compiler(Compiler) {}

  bool shouldSkipFunctionBody(Decl *Function) override { return isIrrelevantBody(*Function); }
  void HandleTagDeclDefinition(TagDecl *Defined) override { mendClass(*Defined); }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    mendFunctions(Group);
    // Clang puts off its errors in `__host__ __device__` functions, such as for a call to a host
    // function. nvcc only warns of those, and the AST is whole.
    Compiler.getSema().DeviceDeferredDiags.clear();
    return true;
  }

private:
  CompilerInstance &Compiler;
};

class Action : public ASTFrontendAction {
public:
  explicit Action(std::shared_ptr<PCHBuffer> Out) : Out(std::move(Out)) {}

  TranslationUnitKind getTranslationUnitKind() override { return Out ? TU_Prefix : TU_Complete; }

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 llvm::StringRef /*File*/) override {
    if (!Out)
      return std::make_unique<InDialect<ASTConsumer>>(Compiler);
    return std::make_unique<InDialect<PCHGenerator>>(
        Compiler, Compiler.getPreprocessor(), Compiler.getModuleCache(), /*OutputFile=*/"",
        /*isysroot=*/"", Out, Compiler.getCodeGenOpts(),
        llvm::ArrayRef<std::shared_ptr<ModuleFileExtension>>(), /*AllowASTWithErrors=*/true,
        /*IncludeTimestamps=*/false);
  }

private:
  std::shared_ptr<PCHBuffer> Out;
};

} // namespace

std::unique_ptr<FrontendAction> makeParseAction() { return std::make_unique<Action>(nullptr); }

std::unique_ptr<FrontendAction> makePrecompileAction(std::shared_ptr<PCHBuffer> Out) {
  return std::make_unique<Action>(std::move(Out));
}

} // namespace smem
