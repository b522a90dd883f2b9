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
  clang::SourceRange Range; ///< What the message underlines, such as an assertion's condition.
  clang::SourceLocation OtherDeclaration; ///< Of the same name, if a note points to one.
  clang::SourceLocation NotConstant;      ///< The variable that a note says is no constant.
  bool FromGuess = false; ///< It came after the parse, from an instantiation of ours.
  bool InHostFunction = false;

  bool lacksType() const;
  /// Whether something is not declared, be it a type or not.
  bool lacksName() const;
};

/// Leaves out errors in code that nvcc accepts, where the AST is whole in spite of them.
class ErrorCollector : public clang::DiagnosticConsumer {
public:
  void watch(const clang::Sema &Watched) { Sema = &Watched; }
  void endParse() { ParseEnded = true; }
  const std::vector<ParseError> &errors() const { return Errors; }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

private:
  std::vector<const clang::Decl *> instantiating() const;
  bool isInHostFunction() const;
  bool isInUnreadAssembly(unsigned Id) const;

  const clang::Sema *Sema = nullptr;
  std::vector<ParseError> Errors;
  bool ParseEnded = false;
  bool TakesNotes = false; ///< The last diagnostic was the last error.
};

} // namespace smem
