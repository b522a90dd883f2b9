// Reads launches, with their guards and opt-ins, out of host code.
#pragma once

#include "checks/model/Summary.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class ASTContext;
class FunctionDecl;
class SourceLocation;
} // namespace clang

namespace smem {

namespace host {
struct Trace;
} // namespace host

/// Gives `fixedResultOf` a function that another file defines.
using ResultFinder = llvm::function_ref<std::optional<Unknown>(const clang::FunctionDecl &)>;

class HostCode {
public:
  /// The kernels are definitions, and no templates. `PlainKernels` use no shared memory, so only
  /// their launches with dynamic bytes are read.
  HostCode(clang::ASTContext &AST, llvm::ArrayRef<const clang::FunctionDecl *> Kernels,
           llvm::ArrayRef<const clang::FunctionDecl *> PlainKernels,
           llvm::ArrayRef<clang::SourceLocation> ParseErrors, ResultFinder FindResult);
  ~HostCode();

  /// In program order. They are made only now, since of hundreds of instantiations few are run.
  std::vector<Route> routesTo(const clang::FunctionDecl &Kernel) const;
  std::set<std::string> entriesOf(const clang::FunctionDecl &Kernel) const;
  std::vector<StandingOptIn> optIns() const;
  bool startsAtMain() const;

  /// The functions of the host that were read on the way to the launches.
  std::vector<const clang::FunctionDecl *> functionsRead() const;

private:
  std::vector<host::Trace> Traces;
};

/// The constant or the device's property that a function returns whatever it is given, if any.
std::optional<Unknown> fixedResultOf(const clang::FunctionDecl &Definition,
                                     llvm::ArrayRef<clang::SourceLocation> ParseErrors);

/// Reads what the file does with the functions and kernels that other files define.
Summary summarizeHostCode(clang::ASTContext &AST,
                          llvm::ArrayRef<clang::SourceLocation> ParseErrors);

} // namespace smem
