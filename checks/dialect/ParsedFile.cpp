#include "checks/dialect/ParsedFile.h"
#include "checks/dialect/Compilation.h"
#include "checks/dialect/SourcePlaces.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Sema/Scope.h"
#include "clang/Sema/Sema.h"

namespace smem {
namespace {

class BodySkipper : public clang::ASTConsumer {
public:
  bool shouldSkipFunctionBody(clang::Decl *Function) override {
    return isIrrelevantBody(*Function);
  }
};

class ParseAction : public clang::ASTFrontendAction {
protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance & /*Compiler*/,
                                                        llvm::StringRef /*File*/) override {
    return std::make_unique<BodySkipper>();
  }
};

} // namespace

ParsedFile::ParsedFile(std::unique_ptr<Compilation> Run) : Run(std::move(Run)) {}
ParsedFile::~ParsedFile() = default;

llvm::Expected<std::unique_ptr<ParsedFile>>
ParsedFile::parse(const ParseRequest &Request, llvm::StringRef Target, llvm::ArrayRef<Edit> Edits) {
  auto Run = Compilation::create(Request, Target, Edits);
  if (!Run)
    return Run.takeError();
  if (llvm::Error Failure = (*Run)->begin(std::make_unique<ParseAction>()))
    return Failure;
  if (llvm::Error Failure = (*Run)->execute())
    return Failure;
  std::unique_ptr<ParsedFile> Parsed(new ParsedFile(std::move(*Run)));
  Parsed->prepareForAnalysis();
  return Parsed;
}

void ParsedFile::prepareForAnalysis() {
  clang::TranslationUnitDecl *Unit = ast().getTranslationUnitDecl();
  std::vector<clang::Decl *> Own;
  for (clang::Decl *Declaration : Unit->decls())
    if (isUserCode(sources(), Declaration->getLocation()))
      Own.push_back(Declaration);
  ast().setTraversalScope(Own);

  // The parser took the file's scope with it, and Sema looks builtins up there.
  FileScope = std::make_unique<clang::Scope>(nullptr, clang::Scope::DeclScope, sema().Diags);
  FileScope->setEntity(Unit);
  sema().TUScope = FileScope.get();
}

clang::ASTContext &ParsedFile::ast() const { return Run->compiler().getASTContext(); }
clang::Sema &ParsedFile::sema() const { return Run->compiler().getSema(); }
clang::Preprocessor &ParsedFile::preprocessor() const { return Run->compiler().getPreprocessor(); }
clang::SourceManager &ParsedFile::sources() const { return Run->compiler().getSourceManager(); }
const std::vector<ParseError> &ParsedFile::errors() const { return Run->errors(); }
const PreprocessorFacts &ParsedFile::facts() const { return Run->facts(); }

std::vector<std::string> ParsedFile::dependencies() const {
  const FileUse &Use = Run->files().use();
  std::vector<std::string> Paths;
  for (const std::string &Path : llvm::concat<const std::string>(llvm::make_first_range(Use.Read),
                                                                 Use.Absent))
    Paths.push_back(absolutePath(sources().getFileManager(), Path));
  return Paths;
}

} // namespace smem
