#include "checks/frontend/dialect/Compilation.h"
#include "checks/frontend/dialect/Actions.h"
#include "checks/frontend/dialect/EmbeddedHeaders.h"
#include "checks/frontend/dialect/Flags.h"
#include "checks/frontend/dialect/SharedAttribute.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/PCHContainerOperations.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

namespace smem {
namespace {

std::vector<std::string> commandLine(const ParseRequest &Request, llvm::StringRef Target) {
  const std::string Resources = resourceDirectory();
  // The driver looks for the C++ library starting from where it would be installed.
  std::vector<std::string> Line = {Resources + "/../../../bin/clang++", "-fsyntax-only",
                                   "-resource-dir=" + Resources};
  llvm::append_range(Line, dialectFlags(Request.Toolkit, Target, EmbeddedRoot));
  llvm::append_range(Line, Request.Flags);
  // Some warnings are errors by default, such as for narrowing, and nvcc lets those pass.
  // A corrected typo would be analysed as if the user had written it.
  llvm::append_values(Line, "-idirafter", StandInFolder.str(), "-w", "-Wno-everything",
                      "-ferror-limit=0", "-fno-spell-checking", "-fno-caret-diagnostics", "-x",
                      "cuda", Request.File);
  return Line;
}

} // namespace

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
  Run->Files->resetUse({}); // The driver's search for compilers is no dependency.
  for (const auto &Entry : Invocation->getHeaderSearchOpts().UserEntries)
    Run->Files->addIncludeFolder(Entry.Path);

  for (const auto &[Macro, Undefines] : Invocation->getPreprocessorOpts().Macros)
    if (Undefines)
      Run->UndefinedByFlags.insert(Macro);
  Invocation->getFrontendOpts().SkipFunctionBodies = true;
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getCodeGenOpts().DisableFree = false;
  Invocation->getDependencyOutputOpts() = {};
  // Clang sets this for a header, so that `#pragma once` holds, but not for one read as CUDA.
  Invocation->getLangOpts().IsHeaderFile = true;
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

void Compilation::startFrom(const PrecompiledHeader &Header, unsigned Bytes) {
  Prefix = Header;
  PrefixBytes = Bytes;
  Facts = Prefix.Facts;
  Files->resetUse(Prefix.Use);
  const std::string AstPath = (EmbeddedRoot + "/leading-includes.pch").str();
  Files->addVirtualFile(AstPath, Prefix.Ast);
  Files->addVirtualFile(Prefix.SourcePath, Prefix.Source);
  clang::PreprocessorOptions &Options = Compiler->getPreprocessorOpts();
  Options.ImplicitPCHInclude = AstPath;
  // We have compared the headers' contents, where Clang would compare their times.
  Options.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::All;
  Options.AllowPCHWithCompilerErrors = true;
  // They are in the header already, and it may have changed them since.
  Options.Macros.clear();
  Options.Includes.clear();
}

llvm::Error Compilation::parse(const Omissions &Missing) { return run(makeParseAction(), Missing); }

void Compilation::precompile(PrecompiledHeader &Header) {
  Files->addVirtualFile(Header.SourcePath, Header.Source);
  Compiler->getLangOpts().CompilingPCH = true;
  const auto Out = std::make_shared<clang::PCHBuffer>();
  if (!llvm::errorToBool(run(makePrecompileAction(Out), {})) && errors().empty() &&
      Out->IsComplete) {
    Header.Storage = std::make_shared<llvm::SmallVectorMemoryBuffer>(std::move(Out->Data));
    Header.Ast = Header.Storage->getBuffer();
  }
  Header.Use = Files->use();
  Header.Facts = Facts;
  const std::string Own = absolutePath(Compiler->getFileManager(), Header.SourcePath);
  Header.Facts.UserFiles.erase(Own);
  std::erase_if(Header.Facts.SkippedText, [&](const auto &Text) { return Text.File == Own; });
}

llvm::Error Compilation::run(std::unique_ptr<clang::FrontendAction> Chosen,
                             const Omissions &Missing) {
  if (!Compiler->createTarget() ||
      !Chosen->BeginSourceFile(*Compiler, Compiler->getFrontendOpts().Inputs.front()))
    return firstError();
  Action = std::move(Chosen);
  clang::SourceManager &Sources = Compiler->getSourceManager();
  if (!Sources.getBufferOrNone(Sources.getMainFileID()))
    return firstError();
  Compiler->getPreprocessor().addPPCallbacks(recordFacts(Sources, Facts));
  Compiler->getPreprocessor().setSkipMainFilePreamble(PrefixBytes, /*StartOfLine=*/false);
  mendTokens(Compiler->getPreprocessor(), Missing);
  Compiler->createSema(Action->getTranslationUnitKind(), /*CompletionConsumer=*/nullptr);
  Errors.watch(Compiler->getSema());
  llvm::Error Result = Action->Execute();
  Errors.endParse();
  return Result;
}

llvm::Error Compilation::firstError() const {
  return llvm::createStringError(errors().empty() ? "Clang cannot compile with these flags"
                                                  : errors().front().Message);
}

} // namespace smem
