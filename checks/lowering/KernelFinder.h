// Finds the user's kernels, and the instances of each that can be analysed.
#pragma once

#include "checks/lowering/DefinitionGraph.h"
#include "checks/lowering/Lowering.h"

namespace smem {

/// One kernel as it is written.
struct FoundKernel {
  std::string Name;
  clang::SourceLocation Where;
  const clang::FunctionDecl *Written = nullptr; ///< Null if the parse lost it.
  std::vector<KernelInstance> Instances;        ///< The sound ones that reach shared memory.
  std::vector<const clang::VarDecl *> SharedVariables; ///< Of broken instances too.
  std::optional<Breakage> Broken; ///< Of an instance that might reach shared memory.
  bool Uninstantiated = false;    ///< It might reach shared memory, and no guess compiles.
};

/// In source order. Kernels in system headers are not the user's, and are left out.
std::vector<FoundKernel> findKernels(ParsedFile &Parsed);

} // namespace smem
