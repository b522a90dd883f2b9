// Finds the CUDA Toolkit's headers. A toolkit is a directory that has include/cuda_runtime.h.
#pragma once

#include "tool/flags/CompileFlags.h"
#include "llvm/ADT/StringMap.h"
#include <optional>

namespace smem::tool {

class ToolkitFinder {
public:
  /// `CudaPath` is the value of `--cuda-path`: a directory, `none`, or empty to search.
  static llvm::Expected<ToolkitFinder> create(llvm::StringRef CudaPath);

  /// Empty if the built-in declarations must serve.
  std::string toolkitFor(const CompileFlags &Flags);

private:
  std::optional<std::string> Chosen; ///< By the option or the environment.
  llvm::StringMap<std::string> ByCompiler;
};

} // namespace smem::tool
