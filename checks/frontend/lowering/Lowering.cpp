#include "checks/frontend/lowering/Lowering.h"
#include "checks/frontend/dialect/Flags.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "checks/frontend/lowering/CastAlignment.h"
#include "checks/frontend/lowering/CubBlock.h"
#include "checks/frontend/lowering/Flatten.h"
#include "checks/frontend/lowering/Marking.h"
#include "checks/frontend/lowering/PointerTables.h"
#include "checks/frontend/lowering/SharedVariables.h"
#include "checks/frontend/lowering/Signature.h"
#include "checks/model/DebugPlaces.h"
#include "checks/model/Libraries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclGroup.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/Basic/CodeGenOptions.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

using namespace clang;

namespace smem {

namespace {

struct OwnedModule {
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> Module;
};

} // namespace

/// Only a library of templates gives one kernel more.
static constexpr size_t ManyFunctions = 500;

static CodeGenOptions codeGenOptions(const SourceManager &Sources) {
  CodeGenOptions Options;
  Options.OptimizationLevel = 1; // So that nothing is `optnone`; no optimiser runs.
  Options.setInlining(CodeGenOptions::NormalInlining);
  Options.setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
  Options.DebugColumnInfo = true;
  Options.DebugCompilationDir = absolutePath(Sources.getFileManager(), ".");
  Options.DisableLifetimeMarkers = true;
  Options.RelaxedAliasing = true;
  return Options;
}

/// Marks the user's own functions, and notes the files that the others come from.
static void surveyFunctions(CodeGenerator &Generator, const SourceManager &Sources,
                            Kernel &Lowered) {
  TypeShapes Shapes;
  llvm::SmallPtrSet<const llvm::DIFile *, 16> Seen, SeenOfUser;
  for (llvm::Function &Body : *Generator.GetModule()) {
    const auto *Source =
        dyn_cast_or_null<FunctionDecl>(Generator.GetDeclForMangledName(Body.getName()));
    const FunctionDecl *Definition = Source ? Source->getDefinition() : nullptr;
    if (Body.isDeclaration() || !Definition || !Body.getSubprogram())
      continue;
    const bool IsSystem =
        Sources.isInSystemHeader(Sources.getExpansionLoc(Definition->getLocation()));
    if (!IsSystem)
      markCarvings(Body, *Definition, Shapes, Lowered.Carvings);
    const llvm::DIFile *File = Body.getSubprogram()->getFile();
    if (IsSystem && Seen.insert(File).second)
      Lowered.SystemFiles.insert(pathOf(*File));
    else if (!IsSystem && SeenOfUser.insert(File).second &&
             isLibraryFile(pathOf(*File), Lowered.MainFile))
      Lowered.OtherProjectsFiles.insert(pathOf(*File));
  }
  Lowered.SystemFiles.erase(Lowered.Where.File);
}

/// The layers of wrappers take a hundred times the memory of the kernel that they were inlined in.
/// Their debug locations last as long as their context, so the kernel moves out of that.
static void moveToOwnContext(Kernel &Lowered) {
  llvm::Module &Whole = *Lowered.Body->getParent();
  llvm::SetVector<const llvm::Function *> Called;
  Called.insert(Lowered.Body.get());
  for (size_t Next = 0; Next != Called.size(); ++Next)
    for (const llvm::Instruction &Inst : llvm::instructions(*Called[Next]))
      for (const llvm::Value *Operand : Inst.operand_values())
        if (const auto *Callee = dyn_cast<llvm::Function>(Operand))
          Called.insert(Callee);
  for (llvm::Function &Body : Whole)
    if (!Called.contains(&Body) && !Body.isDeclaration()) {
      Body.deleteBody();
      Body.setComdat(nullptr);
    }
  llvm::SmallString<0> Bitcode;
  llvm::raw_svector_ostream Stream(Bitcode);
  llvm::WriteBitcodeToFile(Whole, Stream, /*ShouldPreserveUseListOrder=*/true);
  const auto Owner = std::make_shared<OwnedModule>();
  Owner->Module = llvm::cantFail(llvm::parseBitcodeFile({Bitcode, "kernel"}, Owner->Context));
  for (SharedVariable &Variable : Lowered.Variables)
    Variable.Global = Owner->Module->getNamedGlobal(Variable.Global->getName());
  Lowered.Body = {Owner, Owner->Module->getFunction(Lowered.Body->getName())};
}

/// Generates one file's part of a kernel, and adds to `Lowered` and `Shared` what its AST says.
/// `Entry` is the kernel, if this is its own file.
static llvm::Expected<std::unique_ptr<llvm::Module>>
generate(const LinkedCode &Code, const FunctionDecl *Entry, llvm::LLVMContext &Context,
         Kernel &Lowered, SharedDeclarations &Shared) {
  // An engine of its own, since code generation gives up once any error has been reported.
  TextDiagnosticBuffer Messages;
  DiagnosticOptions DiagnosticSettings;
  DiagnosticsEngine Diagnostics(DiagnosticIDs::create(), DiagnosticSettings, &Messages, false);
  SourceManager &Sources = Code.AST->getSourceManager();
  Diagnostics.setSourceManager(&Sources);

  const CodeGenOptions Options = codeGenOptions(Sources);
  const std::unique_ptr<CodeGenerator> Generator =
      CreateLLVMCodeGen(Diagnostics, "kernel", Sources.getFileManager().getVirtualFileSystemPtr(),
                        Code.PP->getHeaderSearchInfo().getHeaderSearchOpts(),
                        Code.PP->getPreprocessorOpts(), Options, Context);
  {
    const TrustedCasts Casts(Code.Definitions, *Code.AST);
    Generator->Initialize(*Code.AST);
    for (Decl *Definition : Code.Definitions)
      Generator->HandleTopLevelDecl(DeclGroupRef(Definition));
    if (Entry)
      Generator->GetAddrOfGlobal({Entry, KernelReferenceKind::Kernel}, /*isForDefinition=*/false);
    Generator->HandleTranslationUnit(*Code.AST);
  }
  if (Messages.err_begin() != Messages.err_end())
    return llvm::createStringError("Clang cannot generate its code: " +
                                   Messages.err_begin()->second);
  surveyFunctions(*Generator, Sources, Lowered);
  noteSharedVariables(*Generator, Shared);
  // A kernel with internal linkage has a suffix in the module.
  if (llvm::Function *Body = Entry ? Generator->GetModule()->getFunction(Generator->GetMangledName(
                                         {Entry, KernelReferenceKind::Kernel}))
                                   : nullptr)
    Body->setName(Lowered.Symbol);
  return std::unique_ptr<llvm::Module>(Generator->ReleaseModule());
}

llvm::Expected<std::shared_ptr<const Kernel>> lowerKernel(const KernelInstance &Instance,
                                                          ASTContext &AST, const Preprocessor &PP,
                                                          unsigned Effort) {
  auto Lowered = std::make_shared<Kernel>();
  Lowered->MainFile = mainFileOf(AST.getSourceManager());
  Lowered->GuessedTemplateArguments = Instance.GuessedTemplateArguments;
  Lowered->CudaArch = archLevelOf(capabilityOf(AST.getTargetInfo().getTargetOpts().CPU));
  Lowered->CubBlock = cubBlockOf(Instance.Reachable);
  describeSignature(*Instance.Definition, *Lowered);

  const auto Owner = std::make_shared<OwnedModule>();
  SharedDeclarations Shared;
  if (llvm::Error Failure = generate({&AST, &PP, Instance.Reachable}, Instance.Definition,
                                     Owner->Context, *Lowered, Shared)
                                .moveInto(Owner->Module))
    return Failure;
  for (const LinkedCode &Code : Instance.Linked) {
    auto Helpers = generate(Code, nullptr, Owner->Context, *Lowered, Shared);
    if (!Helpers)
      return Helpers.takeError();
    // What both files define comes from a header that they share.
    if (llvm::Linker::linkModules(*Owner->Module, std::move(*Helpers),
                                  llvm::Linker::OverrideFromSrc))
      return llvm::createStringError("its code from other files cannot be linked");
    if (!Lowered->CubBlock)
      Lowered->CubBlock = cubBlockOf(Code.Definitions);
  }
  llvm::Function *Body = Owner->Module->getFunction(Lowered->Symbol);
  if (!Body || Body->isDeclaration())
    return llvm::createStringError("Clang generates no code for it");
  Lowered->Body = std::shared_ptr<llvm::Function>(Owner, Body);
  if (llvm::Error TooLarge = flatten(*Body, Effort))
    return TooLarge;
  localizePointerTables(*Body);
  const auto IsDefined = [&](StringRef Macro) {
    return PP.getIdentifierInfo(Macro)->hasMacroDefinition();
  };
  layOutSharedVariables(
      Shared, *Instance.InFile,
      {IsDefined("__CUDACC_DEBUG__"), IsDefined("__CUDACC_RDC__") || !Instance.Linked.empty()},
      *Lowered);
  if (Owner->Module->size() > ManyFunctions)
    moveToOwnContext(*Lowered);
  return Lowered;
}

} // namespace smem
