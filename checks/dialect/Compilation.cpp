#include "checks/dialect/Compilation.h"
#include "checks/dialect/EmbeddedHeaders.h"
#include "checks/dialect/Flags.h"
#include "checks/dialect/SharedAttribute.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace smem {
namespace {

std::vector<std::string> commandLine(const ParseRequest &Request, llvm::StringRef Target) {
  std::vector<std::string> Line = {"/usr/bin/clang++", "-fsyntax-only",
                                   "-resource-dir=" + resourceDirectory()};
  llvm::append_range(Line, dialectFlags(Request.Toolkit, Target, EmbeddedRoot));
  llvm::append_range(Line, Request.Flags);
  // A corrected typo would be analysed as if the user had written it.
  llvm::append_values(Line, "-idirafter", StandInFolder.str(), "-w", "-Wno-error",
                      "-ferror-limit=0", "-fno-spell-checking", "-fno-caret-diagnostics", "-x",
                      "cuda", Request.File);
  return Line;
}

bool isInStandardLibrary(const clang::Decl &Function) {
  for (const clang::DeclContext *Scope = Function.getDeclContext(); Scope != nullptr;
       Scope = Scope->getParent())
    if (Scope->isStdNamespace())
      return true;
  return false;
}

} // namespace

bool isIrrelevantBody(const clang::Decl &Function) {
  const clang::FunctionDecl *Body = Function.getAsFunction();
  const clang::SourceManager &Sources = Function.getASTContext().getSourceManager();
  const clang::SourceLocation Where = Sources.getExpansionLoc(Function.getLocation());
  if (Body == nullptr || !Sources.isInSystemHeader(Where) ||
      Body->hasAttr<clang::CUDADeviceAttr>() || Body->hasAttr<clang::CUDAGlobalAttr>())
    return false;
  // A library's template may launch the user's kernel, and our stand-ins hold what launches need.
  return Body->isTemplated() ? isInStandardLibrary(Function)
                             : !Sources.getFilename(Where).starts_with(EmbeddedRoot);
}

llvm::Expected<std::unique_ptr<Compilation>> Compilation::create(const ParseRequest &Request,
                                                                 llvm::StringRef Target,
                                                                 llvm::ArrayRef<Edit> Edits) {
  registerSharedAttribute();
  std::unique_ptr<Compilation> Run(new Compilation);
  Run->Files = llvm::makeIntrusiveRefCnt<SourceFiles>(Request, Edits);

  const std::vector<std::string> Line = commandLine(Request, Target);
  const auto Arguments =
      llvm::map_to_vector(Line, [](const std::string &Word) { return Word.c_str(); });
  clang::DiagnosticOptions DriverDiagnostics;
  clang::CreateInvocationOptions Options;
  Options.VFS = Run->Files;
  Options.Diags = clang::CompilerInstance::createDiagnostics(
      *Run->Files, DriverDiagnostics, &Run->Errors, /*ShouldOwnClient=*/false);
  std::shared_ptr<clang::CompilerInvocation> Invocation =
      clang::createInvocation(Arguments, Options);
  if (!Invocation || !Run->errors().empty())
    return Run->firstError();
  Run->Files->forgetUse();

  Invocation->getFrontendOpts().SkipFunctionBodies = true;
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getCodeGenOpts().DisableFree = false;
  Invocation->getDependencyOutputOpts() = {};
  Invocation->getLangOpts().IsHeaderFile = true; // So that `#pragma once` holds in a lone header.
  Run->Compiler = std::make_unique<clang::CompilerInstance>(std::move(Invocation));
  Run->Compiler->setVirtualFileSystem(Run->Files);
  Run->Compiler->createDiagnostics(&Run->Errors, /*ShouldOwnClient=*/false);
  Run->Compiler->getDiagnostics().setFatalsAsError(true);
  return Run;
}

Compilation::~Compilation() {
  if (Action)
    Action->EndSourceFile();
}

llvm::Error Compilation::begin(std::unique_ptr<clang::FrontendAction> Chosen) {
  if (!Compiler->createTarget() ||
      !Chosen->BeginSourceFile(*Compiler, Compiler->getFrontendOpts().Inputs.front()))
    return firstError();
  Action = std::move(Chosen);
  Compiler->getPreprocessor().addPPCallbacks(recordFacts(Compiler->getSourceManager(), Facts));
  return llvm::Error::success();
}

llvm::Error Compilation::execute() {
  Compiler->createSema(Action->getTranslationUnitKind(), /*CompletionConsumer=*/nullptr);
  Errors.watch(Compiler->getSema());
  return Action->Execute();
}

llvm::Error Compilation::firstError() const {
  return llvm::createStringError(errors().empty() ? "Clang cannot compile with these flags"
                                                  : errors().front().Message);
}

} // namespace smem
