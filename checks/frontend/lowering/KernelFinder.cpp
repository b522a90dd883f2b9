#include "checks/frontend/lowering/KernelFinder.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "checks/frontend/lowering/HiddenSharedCode.h"
#include "checks/frontend/lowering/KernelName.h"
#include "checks/frontend/lowering/LostKernels.h"
#include "checks/frontend/lowering/Mentions.h"
#include "checks/frontend/lowering/TemplateGuesser.h"
#include "checks/frontend/lowering/UnseenCalls.h"
#include "checks/model/CheckSelection.h"
#include "checks/model/Libraries.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace smem {

using namespace clang;

namespace {

class FunctionCollector : public DynamicRecursiveASTVisitor {
public:
  FunctionCollector() { ShouldVisitTemplateInstantiations = true; }

  bool TraverseStmt(Stmt * /*Body*/) override { return true; }

  bool VisitFunctionDecl(FunctionDecl *Function) override {
    const bool HasBody = Function->doesThisDeclarationHaveABody();
    const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
    if (Pattern != nullptr &&
        Function->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDeclaration)
      ExternTemplates.push_back(Pattern);
    if (!Function->hasAttr<CUDAGlobalAttr>()) {
      if (HasBody && Pattern == nullptr && !Function->hasAttr<CUDADeviceAttr>())
        HostFunctions.push_back(Function);
    } else if (Pattern != nullptr && Pattern->isThisDeclarationADefinition()) {
      if (HasBody || Function->isInvalidDecl())
        Kernels[Pattern].insert(Function);
    } else if (HasBody && Function->isTemplated()) {
      Kernels.try_emplace(Function);
    } else if (HasBody) {
      Kernels[Function].insert(Function);
    }
    return true;
  }

  /// Each as it is written, with its instances.
  llvm::MapVector<const FunctionDecl *, llvm::SetVector<const FunctionDecl *>> Kernels;
  std::vector<const FunctionDecl *> HostFunctions;
  std::vector<const FunctionDecl *> ExternTemplates;
};

class Finder {
public:
  Finder(ParsedFile &Parsed, llvm::StringRef Target, HelperFinder FindHelper)
      : Parsed(Parsed), FindHelper(FindHelper), Graph(Parsed), Shared(Parsed, {SharedKeyword}),
        Hidden(Parsed, Target, Shared), Unseen(Parsed, Graph) {
    Functions.TraverseAST(Parsed.ast());
  }

  std::vector<FoundKernel> find(llvm::StringRef Selection) {
    std::vector<FoundKernel> Kernels;
    std::set<Location> Unused;
    for (const auto &[Written, Instances] : Functions.Kernels) {
      const Location Where = locationOf(Parsed.sources(), Written->getLocation());
      std::map<std::string, std::vector<const FunctionDecl *>> ByName;
      for (const FunctionDecl *Instance : Instances)
        ByName[kernelName(*Instance)].push_back(Instance);
      if (ByName.empty())
        ByName.try_emplace(Written->getNameAsString());
      if (isInLibrary(Where) &&
          (Written->isTemplated() ? Instances.empty() : !Written->isReferenced()))
        Unused.insert(Where);
      for (const auto &[Name, Alike] : ByName) {
        FoundKernel &Kernel = Kernels.emplace_back(Name, Where);
        // The instances that are left out still bear on where nvcc puts the others' variables.
        if (!Unused.contains(Where) && (!Alike.empty() || selectsKernel(Selection, Name)))
          examine(Kernel, *Written, Alike);
      }
    }
    addLostKernels(Kernels, Functions.HostFunctions, Parsed, Shared);
    Hidden.addKernels(Kernels);
    std::erase_if(Kernels, [&](const FoundKernel &Kernel) {
      const bool IsOnlyHidden = Kernel.Code.empty() && !Kernel.Error;
      return !selectsKernel(Selection, Kernel.Name) || Unused.contains(Kernel.Where) ||
             (IsOnlyHidden && isInLibrary(Kernel.Where));
    });
    return Kernels;
  }

private:
  TextSpan textOf(const Decl &Declaration) {
    return Parsed.text().spanOf(Declaration.getSourceRange());
  }
  Note noteOf(SourceLocation Where, const std::string &Message) const {
    return {locationOf(Parsed.sources(), Where), Message};
  }

  bool isInLibrary(const Location &Where) const {
    return isLibraryFile(Where.File, mainFileOf(Parsed.sources()));
  }

  void examine(FoundKernel &Kernel, const FunctionDecl &Written,
               llvm::ArrayRef<const FunctionDecl *> Instances) {
    llvm::SetVector<const FunctionDecl *> Reached;
    Reached.insert(&Written);
    for (const FunctionDecl *Instance : Instances)
      addInstance(Kernel, Written, *Instance, /*Guessed=*/false, Reached);
    if (Instances.empty() && mayReachShared(Written)) {
      const std::vector<const FunctionDecl *> Guessed = guess(Written, Kernel);
      for (const FunctionDecl *Instance : Guessed)
        addInstance(Kernel, Written, *Instance, /*Guessed=*/true, Reached);
      // A guess that leaves out the launcher's lambda says nothing of it.
      Kernel.Uninstantiated =
          !Kernel.Error &&
          (Guessed.empty() || (Kernel.Instances.empty() && !Shared.in(textOf(Written).Tokens)));
    }
    Hidden.markBranches(Kernel, Reached.getArrayRef());
    for (const FunctionDecl *Function : Reached)
      Kernel.Code.push_back(textOf(*Function));
  }

  void addInstance(FoundKernel &Kernel, const FunctionDecl &Written, const FunctionDecl &Instance,
                   bool Guessed, llvm::SetVector<const FunctionDecl *> &Reached) {
    Reach Found = Graph.reachOf(Instance);
    llvm::append_range(Kernel.SharedVariables, Found.SharedVariables);
    if (!Guessed && !Found.Broken)
      for (const VarDecl *Variable : Found.SharedVariables)
        InFile->Kernels[Variable->getCanonicalDecl()].insert(&Instance);
    for (const Decl *Definition : Found.Definitions) {
      const auto *Function = dyn_cast<FunctionDecl>(Definition);
      if (Function == nullptr || !isUserCode(Parsed.sources(), Function->getLocation()))
        continue;
      const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
      Reached.insert(Pattern != nullptr ? Pattern : Function);
    }
    if (!Found.Broken) {
      LinkedHelpers Linked = linkHelpers(Found, FindHelper);
      if (!Found.SharedVariables.empty() || Linked.UseSharedMemory || Found.HasUnknownEffect) {
        Kernel.Instances.push_back(
            {&Instance, std::move(Found.Definitions), Guessed, InFile, std::move(Linked.Code)});
        return;
      }
      if (!Guessed)
        Kernel.PlainInstances.push_back(&Instance);
      llvm::append_range(Kernel.UnseenCalls, Unseen.of(Found));
      return;
    }
    // What a missing header declares may use shared memory of its own.
    if (!Kernel.Error &&
        (!Found.SharedVariables.empty() || !Parsed.facts().MissingIncludes.empty() ||
         Shared.in(textOf(Written).Tokens)))
      Kernel.Error = noteOf(Found.Broken->Where, Found.Broken->Message);
  }

  /// The host templates that name the kernel, as they are written.
  std::vector<const FunctionDecl *> launchersOf(const FunctionDecl &Written) {
    if (LaunchersByWord.empty())
      for (const FunctionDecl *Host : Functions.HostFunctions)
        if (Host->isTemplated())
          for (const auto &Word : Shared.wordsOf(textOf(*Host).Tokens))
            LaunchersByWord[Word.getKey()].push_back(Host);
    return LaunchersByWord[Written.getNameAsString()];
  }

  /// Of a template with no instance. A launcher may hand it a lambda with shared memory of its own.
  bool mayReachShared(const FunctionDecl &Written) {
    return Shared.in(textOf(Written).Tokens) ||
           llvm::any_of(launchersOf(Written), [&](const FunctionDecl *Host) {
             const TextSpan Text = textOf(*Host);
             return Text.mentions("__device__") && Shared.in(Text.Tokens);
           });
  }

  /// A header with `extern template` leaves its kernels to other files, which have real arguments.
  bool isInstantiatedElsewhere(const FunctionDecl &Written) const {
    const SourceManager &Sources = Parsed.sources();
    return !Sources.isInMainFile(Written.getLocation()) &&
           llvm::any_of(Functions.ExternTemplates, [&](const FunctionDecl *Other) {
             return Sources.isWrittenInSameFile(Other->getLocation(), Written.getLocation());
           });
  }

  /// An error that is no fault of a guess is left in `Kernel`.
  std::vector<const FunctionDecl *> guess(const FunctionDecl &Written, FoundKernel &Kernel) {
    if (const std::optional<Breakage> Broken = Graph.errorIn(Written)) {
      Kernel.Error = noteOf(Broken->Where, Broken->Message);
      return {};
    }
    FunctionTemplateDecl *Template = Written.getDescribedFunctionTemplate();
    if (Template == nullptr || Written.getDeclContext()->isDependentContext() ||
        isInstantiatedElsewhere(Written))
      return {};
    // A launcher in a header is some other file's to instantiate, and may do so hundreds of ways.
    std::vector<FunctionTemplateDecl *> Launchers;
    for (const FunctionDecl *Host : launchersOf(Written))
      if (Host->getDescribedFunctionTemplate() != nullptr &&
          Host->getDeclContext()->isFileContext() &&
          Parsed.sources().isInMainFile(Host->getLocation()) && !Graph.errorIn(*Host))
        Launchers.push_back(Host->getDescribedFunctionTemplate());
    if (!Guesser)
      Guesser.emplace(Parsed, Graph);
    std::vector<const FunctionDecl *> Instances = Guesser->guess(*Template, Launchers);
    if (Instances.empty())
      for (const FunctionDecl *Failed : Template->specializations())
        if (const std::optional<Breakage> Broken = Graph.reachOf(*Failed).Broken;
            Broken && Broken->WhateverTheArguments)
          Kernel.Error = noteOf(Broken->Where, Broken->Message);
    return Instances;
  }

  ParsedFile &Parsed;
  HelperFinder FindHelper;
  DefinitionGraph Graph;
  Mentions Shared;
  HiddenSharedCode Hidden;
  UnseenCalls Unseen;
  std::shared_ptr<SharedUse> InFile = std::make_shared<SharedUse>();
  FunctionCollector Functions;
  llvm::StringMap<std::vector<const FunctionDecl *>> LaunchersByWord;
  std::optional<TemplateGuesser> Guesser;
};

} // namespace

std::vector<FoundKernel> findKernels(ParsedFile &Parsed, llvm::StringRef Target,
                                     llvm::StringRef Selection, HelperFinder FindHelper) {
  return Finder(Parsed, Target, FindHelper).find(Selection);
}

std::vector<const FunctionDecl *> kernelDefinitions(ParsedFile &Parsed) {
  FunctionCollector Functions;
  Functions.TraverseAST(Parsed.ast());
  std::vector<const FunctionDecl *> All;
  for (const auto &Instances : llvm::make_second_range(Functions.Kernels))
    llvm::append_range(All, Instances);
  return All;
}

} // namespace smem
