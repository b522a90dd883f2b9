// Finds kernels in text, where an error or a conditional kept them out of the AST.
#pragma once

#include "checks/frontend/dialect/UserText.h"

namespace smem {

struct KernelText {
  const RawToken *Name;
  TextSpan Whole; ///< From `__global__` to the end of the body, or of `Text` if the body has none.
};

/// The definitions in `Text` that say `__global__` outside any directive.
std::vector<KernelText> kernelsInText(const TextSpan &Text);

} // namespace smem
