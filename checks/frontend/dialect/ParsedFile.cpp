#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/dialect/Compilation.h"
#include "checks/frontend/dialect/Conditionals.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/Sema/Scope.h"
#include "clang/Sema/Sema.h"

namespace smem {

ParsedFile::ParsedFile(std::unique_ptr<Compilation> Finished)
    : Run(std::move(Finished)), Text(sources()) {
  clang::TranslationUnitDecl *Unit = ast().getTranslationUnitDecl();
  std::vector<clang::Decl *> Own;
  // Loading every precompiled declaration would take longer than the rest of the parse.
  for (clang::Decl *Declaration :
       Run->hasPrecompiledUserCode() ? Unit->decls() : Unit->noload_decls())
    if (isUserCode(sources(), Declaration->getLocation()))
      Own.push_back(Declaration);
  ast().setTraversalScope(Own);

  // The parser took the file's scope with it, and Sema looks builtins up there.
  FileScope = std::make_unique<clang::Scope>(nullptr, clang::Scope::DeclScope, sema().Diags);
  FileScope->setEntity(Unit);
  sema().TUScope = FileScope.get();
}

ParsedFile::~ParsedFile() = default;

clang::ASTContext &ParsedFile::ast() const { return Run->compiler().getASTContext(); }
clang::Sema &ParsedFile::sema() const { return Run->compiler().getSema(); }
clang::Preprocessor &ParsedFile::preprocessor() const { return Run->compiler().getPreprocessor(); }
clang::SourceManager &ParsedFile::sources() const { return Run->compiler().getSourceManager(); }
const std::vector<ParseError> &ParsedFile::errors() const { return Run->errors(); }
std::vector<clang::SourceLocation> ParsedFile::errorPlaces() const {
  std::vector<clang::SourceLocation> Places;
  llvm::append_range(Places, llvm::map_range(errors(), std::mem_fn(&ParseError::Where)));
  return Places;
}

unsigned ParsedFile::errorCount() const {
  return llvm::count_if(errors(), [](const ParseError &Error) { return !Error.FromGuess; });
}

const PreprocessorFacts &ParsedFile::facts() const { return Run->facts(); }

const Conditionals &ParsedFile::conditionals() {
  if (!Directives)
    Directives = std::make_unique<Conditionals>(*this);
  return *Directives;
}

bool ParsedFile::isUndefinedByFlag(llvm::StringRef Macro) const {
  return Run->undefinedByFlags().contains(Macro);
}

bool ParsedFile::hidClang() const { return Run->fileUse().HidClang; }

std::vector<std::string> ParsedFile::dependencies() const {
  const FileUse &Use = Run->fileUse();
  std::vector<std::string> Paths;
  for (const std::string &Path :
       llvm::concat<const std::string>(llvm::make_first_range(Use.Read), Use.Absent))
    Paths.push_back(absolutePath(sources().getFileManager(), Path));
  return Paths;
}

} // namespace smem
