// Reads launches, with their guards and opt-ins, out of host code.
#pragma once

#include "checks/model/Launch.h"
#include "llvm/ADT/ArrayRef.h"

namespace clang {
class ASTContext;
class FunctionDecl;
class SourceLocation;
} // namespace clang

namespace smem {

namespace host {
struct Trace;
} // namespace host

class HostCode {
public:
  /// `Kernels` are definitions, and no templates.
  HostCode(clang::ASTContext &AST, llvm::ArrayRef<const clang::FunctionDecl *> Kernels,
           llvm::ArrayRef<clang::SourceLocation> ParseErrors);
  ~HostCode();

  /// The distinct ones, in program order. They are simplified only now, since of hundreds of
  /// instantiations few are run.
  std::vector<Launch> launchesOf(const clang::FunctionDecl &Kernel) const;

private:
  std::vector<host::Trace> Traces;
};

} // namespace smem
