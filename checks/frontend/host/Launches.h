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
  /// The kernels are definitions, and no templates. `PlainKernels` use no shared memory, so only
  /// their launches with dynamic bytes are read.
  HostCode(clang::ASTContext &AST, llvm::ArrayRef<const clang::FunctionDecl *> Kernels,
           llvm::ArrayRef<const clang::FunctionDecl *> PlainKernels,
           llvm::ArrayRef<clang::SourceLocation> ParseErrors);
  ~HostCode();

  /// The distinct ones, in program order. They are simplified only now, since of hundreds of
  /// instantiations few are run.
  std::vector<Launch> launchesOf(const clang::FunctionDecl &Kernel) const;

  /// The functions of the host that were read on the way to the launches.
  std::vector<const clang::FunctionDecl *> functionsRead() const;

private:
  std::vector<host::Trace> Traces;
};

} // namespace smem
