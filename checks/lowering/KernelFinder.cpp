#include "checks/lowering/KernelFinder.h"
#include "checks/dialect/ArchitectureGuards.h"
#include "checks/dialect/ParsedFile.h"
#include "checks/dialect/SourcePlaces.h"
#include "checks/lowering/SharedMentions.h"
#include "checks/lowering/TemplateGuesser.h"
#include "checks/lowering/UnparsedKernels.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/DiagnosticLex.h"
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

/// Adds the pointers and references that `Tokens` derive from `Names`, as in `float *b = a + n`.
void addDerivedNames(llvm::ArrayRef<RawToken> Tokens, llvm::StringSet<> &Names) {
  for (; Tokens.size() > 3; Tokens = Tokens.drop_front()) {
    if (!llvm::is_contained({"*", "&", "auto"}, Tokens[0].Text) || Tokens[2].Kind != tok::equal)
      continue;
    const auto Value = Tokens.drop_front(3).take_until(
        [](const RawToken &Token) { return Token.Kind == tok::semi; });
    if (llvm::any_of(Value, [&](const RawToken &Token) { return Names.contains(Token.Text); }))
      Names.insert(Tokens[1].Text);
  }
}

class Finder {
public:
  Finder(ParsedFile &Parsed, llvm::StringRef Target)
      : Parsed(Parsed), Errors(Parsed.errors()), Graph(Parsed), Mentions(Parsed),
        Hidden(hiddenByArchitecture(Parsed, Target)) {
    Functions.TraverseAST(Parsed.ast());
  }

  std::vector<FoundKernel> find() {
    std::vector<FoundKernel> Kernels;
    for (const auto &[Written, Instances] : Functions.Kernels)
      Kernels.push_back(examine(*Written, Instances.getArrayRef()));
    if (!Errors.empty())
      addLostKernels(Kernels);
    addHiddenKernels(Kernels);
    return Kernels;
  }

private:
  TextSpan textOf(const Decl &Declaration) {
    return Parsed.text().spanOf(Declaration.getSourceRange());
  }
  Note noteOf(SourceLocation Where, const std::string &Message) const {
    return {locationOf(Parsed.sources(), Where), Message};
  }

  FoundKernel examine(const FunctionDecl &Written, llvm::ArrayRef<const FunctionDecl *> Instances) {
    FoundKernel Kernel{Written.getNameAsString(),
                       locationOf(Parsed.sources(), Written.getLocation())};
    llvm::SetVector<const FunctionDecl *> Reached;
    Reached.insert(&Written);
    for (const FunctionDecl *Instance : Instances)
      addInstance(Kernel, Written, *Instance, /*Guessed=*/false, Reached);
    if (Instances.empty() && Mentions.in(textOf(Written).Tokens)) {
      const std::vector<const FunctionDecl *> Guessed = guess(Written, Kernel);
      for (const FunctionDecl *Instance : Guessed)
        addInstance(Kernel, Written, *Instance, /*Guessed=*/true, Reached);
      Kernel.Uninstantiated = Guessed.empty() && !Kernel.Error;
    }
    if (!Hidden.empty())
      addHiddenBranches(Kernel, Reached.getArrayRef());
    return Kernel;
  }

  void addInstance(FoundKernel &Kernel, const FunctionDecl &Written, const FunctionDecl &Instance,
                   bool Guessed, llvm::SetVector<const FunctionDecl *> &Reached) {
    Reach Found = Graph.reachOf(Instance);
    llvm::append_range(Kernel.SharedVariables, Found.SharedVariables);
    for (const Decl *Definition : Found.Definitions) {
      const auto *Function = dyn_cast<FunctionDecl>(Definition);
      if (Function == nullptr || !isUserCode(Parsed.sources(), Function->getLocation()))
        continue;
      const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
      Reached.insert(Pattern != nullptr ? Pattern : Function);
    }
    if (!Found.Broken) {
      if (!Found.SharedVariables.empty())
        Kernel.Instances.push_back({&Instance, std::move(Found.Definitions), Guessed});
      return;
    }
    // What a missing header declares may use shared memory of its own.
    if (!Kernel.Error &&
        (!Found.SharedVariables.empty() || !Parsed.facts().MissingIncludes.empty() ||
         Mentions.in(textOf(Written).Tokens)))
      Kernel.Error = noteOf(Found.Broken->Where, Found.Broken->Message);
  }

  /// A header with `extern template` leaves its kernels to other files, which have real arguments.
  bool isInstantiatedElsewhere(const FunctionDecl &Written) const {
    const SourceManager &Sources = Parsed.sources();
    return !Sources.isInMainFile(Written.getLocation()) &&
           llvm::any_of(Functions.ExternTemplates, [&](const FunctionDecl *Other) {
             return Sources.isWrittenInSameFile(Other->getLocation(), Written.getLocation());
           });
  }

  /// An error in the template's own text is no fault of a guess, and is left in `Kernel`.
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
    for (const FunctionDecl *Host : Functions.HostFunctions)
      if (Host->getDescribedFunctionTemplate() != nullptr &&
          Host->getDeclContext()->isFileContext() &&
          Parsed.sources().isInMainFile(Host->getLocation()) && !Graph.errorIn(*Host) &&
          Mentions.wordsOf(textOf(*Host).Tokens).contains(Kernel.Name))
        Launchers.push_back(Host->getDescribedFunctionTemplate());
    if (!Guesser)
      Guesser.emplace(Parsed, Graph);
    return Guesser->guess(*Template, Launchers);
  }

  void addHiddenBranches(FoundKernel &Kernel, llvm::ArrayRef<const FunctionDecl *> Reached) {
    llvm::StringSet<> Names;
    if (!Kernel.SharedVariables.empty())
      Names = {"__syncthreads", "__syncwarp"};
    for (const VarDecl *Variable : Kernel.SharedVariables)
      Names.insert(Variable->getName());
    for (const FunctionDecl *Function : Reached) {
      const TextSpan Text = textOf(*Function);
      addDerivedNames(Text.Tokens, Names);
      for (const HiddenText &Branch : Hidden) {
        const bool Inside = Text.contains(Branch.Body);
        if (!Inside && (Function == Reached.front() || !defines(Branch.Body, *Function)))
          continue;
        const auto IsShared = [&](llvm::StringRef Word) { return Names.contains(Word); };
        if ((Inside && llvm::any_of(Mentions.wordsOf(Branch.Body.Tokens).keys(), IsShared)) ||
            Mentions.in(Branch.Body.Tokens))
          Kernel.Hidden[Branch.Where] = Branch.NewerTarget;
      }
    }
  }

  /// Whether `Text` holds another version of a helper.
  static bool defines(const TextSpan &Text, const FunctionDecl &Helper) {
    int Depth = 0;
    return Helper.getIdentifier() != nullptr && Text.mentions("__device__") &&
           llvm::any_of(Text.Tokens, [&](const RawToken &Token) {
             Depth += static_cast<int>(Token.Kind == tok::l_brace);
             Depth -= static_cast<int>(Token.Kind == tok::r_brace);
             return Depth == 0 && Token.Text == Helper.getName();
           });
  }

  void addHiddenKernels(std::vector<FoundKernel> &Kernels) {
    for (const HiddenText &Branch : Hidden) {
      for (const KernelText &Text : kernelsInText(Branch.Body)) {
        if (!Mentions.in(Text.Whole.Tokens))
          continue;
        // The branch that is seen may hold another version of it, or a stub.
        const auto Seen = llvm::find_if(Kernels, [&](const FoundKernel &Kernel) {
          return Kernel.Name == Text.Name->Text && Kernel.Where.File == Text.Whole.File;
        });
        FoundKernel &Kernel = Seen != Kernels.end() ? *Seen : Kernels.emplace_back(unparsed(Text));
        Kernel.Hidden[Branch.Where] = Branch.NewerTarget;
      }
    }
  }

  FoundKernel unparsed(const KernelText &Text) {
    return {Text.Name->Text.str(), Parsed.text().locationOf(Text.Whole.File, *Text.Name)};
  }

  bool isSkipped(const KernelText &Text) const {
    return llvm::any_of(Parsed.facts().SkippedText, [&](const PreprocessorFacts::Skipped &Range) {
      return Range.File == Text.Whole.File && Range.Begin <= Text.Name->Offset &&
             Text.Name->Offset < Range.End;
    });
  }

  /// The last error before `Where` in its file, or else the first of all.
  Note errorNear(const Location &Where) const {
    Note Nearest = noteOf(Errors.front().Where, Errors.front().Message);
    for (const ParseError &Error : Errors)
      if (const Note Other = noteOf(Error.Where, Error.Message);
          Other.Where.File == Where.File && Other.Where.Line <= Where.Line)
        Nearest = Other;
    return Nearest;
  }

  void addLostKernels(std::vector<FoundKernel> &Kernels) {
    std::vector<TextSpan> Known;
    for (const auto &Kernel : Functions.Kernels)
      Known.push_back(Parsed.text().spanOf(Kernel.first->getLocation()));
    for (const std::string &File : Parsed.facts().UserFiles) {
      for (const KernelText &Text : kernelsInText(Parsed.text().wholeOf(File))) {
        const auto IsThis = [&](const TextSpan &Name) { return Text.Whole.contains(Name); };
        if (isSkipped(Text) || llvm::any_of(Known, IsThis) || !Mentions.in(Text.Whole.Tokens))
          continue;
        Kernels.push_back(unparsed(Text));
        Kernels.back().Error = errorNear(Kernels.back().Where);
      }
    }
    // `__global__` may come from a macro of a missing header.
    for (const FunctionDecl *Host : Functions.HostFunctions) {
      const Location Where = locationOf(Parsed.sources(), Host->getLocation());
      const auto IsThis = [&](const FoundKernel &Kernel) { return Kernel.Where == Where; };
      if (Host->isInvalidDecl() && textOf(*Host).mentions("__shared__") &&
          llvm::none_of(Kernels, IsThis))
        Kernels.push_back({Host->getNameAsString(), Where, {}, {}, errorNear(Where)});
    }
    for (const ParseError &Error : Errors)
      if (Error.Id == diag::err_unterminated_block_comment ||
          Error.Id == diag::err_pp_unterminated_conditional)
        addSwallowedKernels(Error, Kernels);
  }

  /// Those after a comment or a conditional that never ends.
  void addSwallowedKernels(const ParseError &Error, std::vector<FoundKernel> &Kernels) {
    const Note Cause = noteOf(Error.Where, Error.Message);
    const llvm::StringRef Contents = Parsed.text().contentsOf(Cause.Where.File);
    const unsigned Start = Parsed.sources().getFileOffset(Error.Where) + 1;
    std::vector<RawToken> Tokens = rawTokens(Contents.substr(Start));
    for (RawToken &Token : Tokens)
      Token.Offset += Start;
    for (const KernelText &Text : kernelsInText({Cause.Where.File, Tokens})) {
      FoundKernel Lost = unparsed(Text);
      Lost.Error = Cause;
      const auto IsThis = [&](const FoundKernel &Kernel) { return Kernel.Where == Lost.Where; };
      if (llvm::none_of(Kernels, IsThis) && Mentions.in(Text.Whole.Tokens))
        Kernels.push_back(std::move(Lost));
    }
  }

  ParsedFile &Parsed;
  std::vector<ParseError> Errors; ///< A copy, without those that guesses add.
  DefinitionGraph Graph;
  SharedMentions Mentions;
  std::vector<HiddenText> Hidden;
  FunctionCollector Functions;
  std::optional<TemplateGuesser> Guesser;
};

} // namespace

std::vector<FoundKernel> findKernels(ParsedFile &Parsed, llvm::StringRef Target) {
  return Finder(Parsed, Target).find();
}

} // namespace smem
