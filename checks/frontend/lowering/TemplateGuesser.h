// Instantiates a kernel template that the file itself does not.
#pragma once

#include "checks/frontend/lowering/ArgumentCandidates.h"
#include "checks/frontend/lowering/DefinitionGraph.h"

namespace clang {
class FunctionTemplateDecl;
} // namespace clang

namespace smem {

class TemplateGuesser {
public:
  TemplateGuesser(ParsedFile &Parsed, DefinitionGraph &Graph)
      : Parsed(Parsed), Graph(Graph), Candidates(Parsed) {}

  /// A few instances that compile; none if no guess does. `Launchers` are host templates that name
  /// the kernel. They are tried first, since an instance of one gives the launch too.
  std::vector<const clang::FunctionDecl *>
  guess(clang::FunctionTemplateDecl &Kernel,
        llvm::ArrayRef<clang::FunctionTemplateDecl *> Launchers);

private:
  void search(clang::FunctionTemplateDecl &Template, const clang::FunctionTemplateDecl &Kernel);
  void passThresholds(clang::FunctionTemplateDecl &Template,
                      const clang::FunctionTemplateDecl &Kernel,
                      std::vector<ParameterCandidates> Parameters, llvm::ArrayRef<size_t> Choices);
  void instantiate(clang::FunctionTemplateDecl &Template,
                   llvm::ArrayRef<ParameterCandidates> Parameters, llvm::ArrayRef<size_t> Choices);
  std::vector<const clang::FunctionDecl *>
  soundInstances(const clang::FunctionTemplateDecl &Kernel);
  std::vector<size_t> suspects(llvm::ArrayRef<ParameterCandidates> Parameters, size_t FirstError);

  ParsedFile &Parsed;
  DefinitionGraph &Graph;
  ArgumentCandidates Candidates;
};

} // namespace smem
