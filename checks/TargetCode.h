// The kernels and launches of one parse, which can be analysed under several sets of options.
#pragma once

#include "checks/frontend/host/Launches.h"
#include "checks/frontend/lowering/KernelFinder.h"
#include "llvm/ADT/StringMap.h"
#include <set>

namespace smem {

struct TargetRequest {
  std::string Target;
  bool HasToolkit = true;
  std::set<std::string> OnlyKernels; ///< By name; empty for all.
  std::string Selection; ///< The globs of `--kernel`. Other kernels are not even looked into.
};

class TargetCode {
public:
  /// Parses the same text as the host pass sees it. Null if that fails.
  using HostParser = llvm::function_ref<std::unique_ptr<ParsedFile>()>;

  /// `ParseForHost` is called only if `__CUDA_ARCH__` bears on the launches.
  TargetCode(ParsedFile &Parsed, TargetRequest Asked, HostParser ParseForHost);
  ~TargetCode();

  std::vector<Launch> launchesOf(const clang::FunctionDecl &Kernel) const;

  ParsedFile &Parsed;
  TargetRequest Request;
  std::vector<FoundKernel> Kernels; ///< Those that were asked for.
  size_t Families = 0;              ///< Kernels that can be run, asked for or not.
  size_t FamiliesInUse = 0;         ///< Of those, the ones whose template arguments are no guess.
  std::unique_ptr<ParsedFile> HostParse;

private:
  using Definitions = std::vector<const clang::FunctionDecl *>;

  void readHostPass(const Definitions &WithShared, const Definitions &Plain);

  std::optional<HostCode> InDevicePass;
  std::optional<HostCode> InHostPass;
  llvm::StringMap<const clang::FunctionDecl *> HostKernels; ///< By symbol.
};

} // namespace smem
