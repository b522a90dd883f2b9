// Lays the shared-memory code that a conditional hides at the kernels that it belongs to.
#pragma once

#include "checks/frontend/dialect/Conditionals.h"
#include "checks/frontend/lowering/KernelFinder.h"

namespace smem {

class Mentions;

class HiddenSharedCode {
public:
  HiddenSharedCode(ParsedFile &Parsed, llvm::StringRef Target, Mentions &Shared);

  /// `Reached` are the user's functions that the kernel reaches, as written and itself first.
  void markBranches(FoundKernel &Kernel, llvm::ArrayRef<const clang::FunctionDecl *> Reached) const;
  /// Adds the kernels that are hidden whole, or marks the stubs that take their place.
  void addKernels(std::vector<FoundKernel> &Kernels) const;

private:
  struct HiddenText {
    TextSpan Body;
    Location Where; ///< Its directive.
    Hiding How;
  };

  ParsedFile &Parsed;
  Mentions &Shared;
  std::vector<HiddenText> Branches;
};

} // namespace smem
