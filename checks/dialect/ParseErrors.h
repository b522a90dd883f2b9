// Collects Clang's errors, with the instantiation that each arose in.
#pragma once

#include "clang/Basic/Diagnostic.h"
#include <string>
#include <vector>

namespace clang {
class Decl;
class NamedDecl;
class Sema;
} // namespace clang

namespace smem {

struct ParseError {
  unsigned Id = 0;
  clang::SourceLocation Where;
  std::string Message;
  /// What was being instantiated, innermost first, up to the first function. Empty if the error
  /// is in code as it is written.
  std::vector<const clang::Decl *> Instantiating;
  /// The place of the first note, such as a previous declaration.
  clang::SourceLocation Related;
};

/// Leaves out errors in code that nvcc accepts, where the AST is whole in spite of them.
class ErrorCollector : public clang::DiagnosticConsumer {
public:
  void watch(const clang::Sema &Watched) { Sema = &Watched; }
  const std::vector<ParseError> &errors() const { return Errors; }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

private:
  std::vector<const clang::Decl *> instantiating() const;

  const clang::Sema *Sema = nullptr;
  std::vector<ParseError> Errors;
  bool AwaitsNote = false;
};

} // namespace smem
