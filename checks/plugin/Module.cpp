// The clang-tidy module. clang-tidy's parse is not in nvcc's dialect, so it only tells us the file
// and its flags; the analysis then runs as it does in the tool.

#include "checks/Analyze.h"
#include "checks/frontend/dialect/SharedAttribute.h"
#include "checks/model/CheckSelection.h"
#include "checks/plugin/Invocation.h"
#include "checks/plugin/Reporter.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang/Lex/Preprocessor.h"

namespace smem {
namespace {

using namespace clang;

/// Withholds the errors of clang-tidy's parse, with their notes. Many are in code that nvcc
/// accepts, and any one stops `--fix`. Those that our parse has too are reported from there.
class ErrorFilter : public DiagnosticConsumer {
public:
  explicit ErrorFilter(DiagnosticsEngine &Engine)
      : Next(*Engine.getClient()), Owned(Engine.takeClient()) {}

  void BeginSourceFile(const LangOptions &Language, const Preprocessor *PP) override {
    Next.BeginSourceFile(Language, PP);
  }
  void EndSourceFile() override { Next.EndSourceFile(); }
  void finish() override { Next.finish(); }

  void HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Info) override {
    if (Level != DiagnosticsEngine::Note)
      Withholding = Level >= DiagnosticsEngine::Error;
    if (!Withholding)
      Next.HandleDiagnostic(Level, Info);
  }

private:
  DiagnosticConsumer &Next;
  std::unique_ptr<DiagnosticConsumer> Owned;
  bool Withholding = false;
};

/// Stands for any one of our checks. The first that is enabled does the work of all.
class SmemCheck : public tidy::ClangTidyCheck {
public:
  SmemCheck(llvm::StringRef Name, tidy::ClangTidyContext *Context)
      : ClangTidyCheck(Name, Context), Context(*Context) {
    const auto *First = llvm::find_if(
        allChecks(), [&](const CheckInfo &Info) { return Context->isCheckEnabled(Info.Name); });
    Leads = First != allChecks().end() && First->Name == Name;
    Analysis.SeesOneFile = true;
    CheckSet Always;
    Always.set(Check::NotAnalyzed);
    Analysis.Enabled = applyGlobs(Always, Context->getOptions().Checks.value_or(""));
    if (llvm::Error Mistake =
            applyCheckOptions(Analysis, [&](llvm::StringRef Key) { return valueOf(Key); })) {
      const std::string Message = llvm::toString(std::move(Mistake));
      if (Leads)
        Context->configurationDiag("%0") << Message;
    }
  }

  bool isLanguageVersionSupported(const LangOptions &Language) const override {
    return Leads && Language.CUDA;
  }

  void registerPPCallbacks(const SourceManager & /*Sources*/, Preprocessor *Given,
                           Preprocessor * /*ModuleExpander*/) override {
    PP = Given;
    DiagnosticsEngine &Engine = PP->getDiagnostics();
    Engine.setClient(std::make_unique<ErrorFilter>(Engine).release(), /*ShouldOwnClient=*/true);
  }

  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &Result) override {
    Analysis.Targets = targetsFrom(*PP);
    llvm::Expected<FileReport> Report = analyze(requestFrom(*PP), Analysis, /*Others=*/nullptr);
    if (Report && !Report->SolverFailure.empty())
      llvm::errs() << "smem-tidy: warning: " << solverWarning(*Report) << '\n';
    if (Report)
      reportToClangTidy(*Report, Context, *Result.SourceManager, getID());
    else
      diag("the file could not be analysed: %0", DiagnosticIDs::Error)
          << llvm::toString(Report.takeError());
  }

private:
  std::optional<llvm::StringRef> valueOf(llvm::StringRef Key) const {
    if (llvm::StringSet<> *Known = Context.getOptionsCollector())
      Known->insert(Key); // For --verify-config.
    const auto &Given = Context.getOptions().CheckOptions;
    const auto Found = Given.find(Key);
    return Found == Given.end() ? std::nullopt
                                : std::optional<llvm::StringRef>(Found->second.Value);
  }

  tidy::ClangTidyContext &Context;
  AnalysisOptions Analysis;
  Preprocessor *PP = nullptr;
  bool Leads = false;
};

class SmemModule : public tidy::ClangTidyModule {
public:
  void addCheckFactories(tidy::ClangTidyCheckFactories &Factories) override {
    // Clang lists such attributes once, at the latest in clang-tidy's first parse.
    registerSharedAttribute();
    for (const CheckInfo &Info : allChecks())
      Factories.registerCheck<SmemCheck>(Info.Name);
  }
};

const tidy::ClangTidyModuleRegistry::Add<SmemModule> Registration("smem-module",
                                                                  "Checks of CUDA shared memory.");

} // namespace
} // namespace smem
