// Lays the shared-memory code that `__CUDA_ARCH__` hides at the kernels that it belongs to.
#pragma once

#include "checks/frontend/dialect/ArchitectureGuards.h"
#include "checks/frontend/lowering/KernelFinder.h"

namespace smem {

class SharedMentions;

class HiddenSharedCode {
public:
  HiddenSharedCode(ParsedFile &Parsed, llvm::StringRef Target, SharedMentions &Mentions)
      : Parsed(Parsed), Mentions(Mentions), Branches(hiddenByArchitecture(Parsed, Target)) {}

  /// `Reached` are the user's functions that the kernel reaches, as written and itself first.
  void markBranches(FoundKernel &Kernel, llvm::ArrayRef<const clang::FunctionDecl *> Reached) const;

  /// Adds the kernels that are hidden whole, or marks the stubs that take their place.
  void addKernels(std::vector<FoundKernel> &Kernels) const;

private:
  ParsedFile &Parsed;
  SharedMentions &Mentions;
  std::vector<HiddenText> Branches;
};

} // namespace smem
