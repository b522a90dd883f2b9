// The flags that make Clang read a file as nvcc's device pass does.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace smem {

constexpr llvm::StringLiteral DefaultTarget = "sm_80";

/// What goes before every file: Clang's view of the toolkit, then ours, under the headers' folder.
constexpr llvm::StringLiteral ClangCudaWrapper = "__clang_cuda_runtime_wrapper.h";
constexpr llvm::StringLiteral ForcedInclude = "/nvcc/declarations.h";

/// 90 for `sm_90a` or `compute_90`; zero if `Target` holds no number.
unsigned capabilityOf(llvm::StringRef Target);

/// The value of `__CUDA_ARCH__`: 900 for 90.
constexpr unsigned archLevelOf(unsigned Capability) { return Capability * 10; }
/// sm_90 is older than sm_90a, which has more.
bool isOlder(llvm::StringRef Target, llvm::StringRef Other);

/// `DefaultTarget` if there are none.
std::string newestTarget(llvm::ArrayRef<std::string> Targets);

/// Whether a macro such as `USE_HOPPER` or `ENABLE_SM80` names a generation that none of them is
/// of.
bool namesOtherGpu(llvm::StringRef Macro, llvm::ArrayRef<std::string> Targets);

/// Defines nvcc's list of all the targets that a file is compiled for.
std::string archListFlag(llvm::ArrayRef<std::string> Targets);

/// The toolkit's include folder.
std::string toolkitHeaders(llvm::StringRef Toolkit);

/// They go before the project's own flags. `Toolkit` is empty for the built-in declarations, and
/// `Headers` is the folder that holds the embedded headers. A target that Clang does not know is
/// replaced by the nearest that it does.
std::vector<std::string> dialectFlags(llvm::StringRef Toolkit, llvm::StringRef Target,
                                      llvm::StringRef Headers);

/// Clang's own headers, found from where its library was loaded.
std::string resourceDirectory();

} // namespace smem
