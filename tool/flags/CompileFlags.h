// Reads nvcc's and Clang's command lines, and keeps what changes how a file is parsed.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace smem::tool {

struct CompileFlags {
  /// In Clang's spelling, with each value as an argument of its own: `-I`, `DIR`.
  std::vector<std::string> Clang;
  std::vector<std::string> Targets;        ///< As in `sm_90a`; empty if they are left open.
  std::vector<std::string> VirtualTargets; ///< Those that set `__CUDA_ARCH__`.
  std::string Compiler;
  std::string CudaPath;             ///< From Clang's `--cuda-path`.
  std::vector<std::string> Unknown; ///< Flags that neither compiler has.

  /// `Later` adds to these flags, and its targets and toolkit replace theirs.
  void append(const CompileFlags &Later);
};

/// Takes flags of either compiler. Response files are read relative to `Directory`.
llvm::Expected<CompileFlags> translateFlags(llvm::ArrayRef<std::string> Flags,
                                            llvm::StringRef Directory);

/// Reads the flags that nvcc takes from a variable such as `NVCC_APPEND_FLAGS`.
llvm::Expected<CompileFlags> translateEnvironment(const char *Variable, llvm::StringRef Directory);

/// Takes a whole command, which may start with a launcher such as ccache.
llvm::Expected<CompileFlags> translateCommand(llvm::ArrayRef<std::string> Command,
                                              llvm::StringRef Directory);

} // namespace smem::tool
