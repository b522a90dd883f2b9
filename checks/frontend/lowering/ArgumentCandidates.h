// Plausible arguments for the parameters of a template that nothing instantiates.
#pragma once

#include "clang/AST/TemplateBase.h"
#include <vector>

namespace clang {
class ClassTemplateDecl;
class CXXRecordDecl;
class TemplateDecl;
} // namespace clang

namespace smem {

class ParsedFile;

struct ParameterCandidates {
  llvm::StringRef Name;
  std::vector<clang::TemplateArgument> Arguments; ///< Likeliest first.
  bool AreSpelled = false;                        ///< The source gives them, as at a broken launch.
};

class ArgumentCandidates {
public:
  explicit ArgumentCandidates(ParsedFile &Parsed);

  /// For the parameters up to the last that needs an argument or is given one in the source.
  std::vector<ParameterCandidates> of(const clang::TemplateDecl &Template) {
    return of(Template, 0);
  }

private:
  std::vector<ParameterCandidates> of(const clang::TemplateDecl &Template, unsigned Depth);
  std::vector<clang::TemplateArgument> types(const clang::TemplateDecl &Template,
                                             llvm::StringRef Parameter, unsigned Depth);
  std::vector<clang::TemplateArgument> instancesOf(clang::ClassTemplateDecl &Class, unsigned Depth);

  ParsedFile &Parsed;
  std::vector<clang::CXXRecordDecl *> Classes; ///< The user's, with templates as they are written.
  llvm::DenseMap<const clang::ClassTemplateDecl *, std::vector<clang::TemplateArgument>>
      Instantiated;
};

} // namespace smem
