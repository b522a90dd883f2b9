// Finds the user's kernels, and the instances of each that can be analysed.
#pragma once

#include "checks/frontend/lowering/Lowering.h"
#include "checks/model/Finding.h"
#include "checks/model/Launch.h"
#include <map>

namespace clang {
class VarDecl;
} // namespace clang

namespace smem {

class ParsedFile;

/// Branches with shared-memory code that `__CUDA_ARCH__` hides, each with a newer target that is
/// likely to show it, if there is one.
using HiddenBranches = std::map<Location, std::string>;

/// One kernel as it is written.
struct FoundKernel {
  std::string Name;
  Location Where;
  std::vector<KernelInstance> Instances;               ///< The sound ones that reach shared memory.
  std::vector<const clang::VarDecl *> SharedVariables; ///< Of broken instances too.
  std::optional<Note> Error;   ///< That breaks an instance which might reach shared memory.
  bool Uninstantiated = false; ///< It might reach shared memory, and no guess compiles.
  HiddenBranches Hidden;
  std::vector<SourceSpan> Code; ///< Its own text, and that of the user's functions that it calls.
};

/// In source order, with those that are lost to an error or hidden last. Kernels in system headers
/// are not the user's, and are left out.
std::vector<FoundKernel> findKernels(ParsedFile &Parsed, llvm::StringRef Target);

} // namespace smem
