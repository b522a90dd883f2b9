#include "tool/flags/Toolkit.h"
#include "tool/flags/Environment.h"
#include "tool/support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace smem::tool {

using llvm::StringRef;

static std::optional<std::string> toolkitAt(StringRef Root) {
  if (Root.empty())
    return std::nullopt;
  // Conda keeps the headers under targets/ alone.
  for (const StringRef Part : {"", "targets/x86_64-linux", "targets/sbsa-linux"}) {
    std::string Toolkit = absoluteFrom(absoluteFrom(currentDirectory(), Root), Part);
    if (llvm::sys::fs::exists(Toolkit + "/include/cuda_runtime.h"))
      return Toolkit;
  }
  return std::nullopt;
}

static std::optional<std::string> toolkitOfCompiler(StringRef Compiler) {
  if (!llvm::sys::path::filename(Compiler).starts_with("nvcc"))
    return std::nullopt;
  const llvm::ErrorOr<std::string> Program = llvm::sys::findProgramByName(Compiler);
  if (!Program)
    return std::nullopt;
  const auto Above = [](StringRef Nvcc) {
    return toolkitAt(llvm::sys::path::parent_path(llvm::sys::path::parent_path(Nvcc)));
  };
  const std::optional<std::string> Direct = Above(*Program);
  return Direct ? Direct : Above(realPath(*Program));
}

static std::string searchToolkit(StringRef Compiler) {
  for (const StringRef Nvcc : {Compiler, StringRef("nvcc")})
    if (std::optional<std::string> Toolkit = toolkitOfCompiler(Nvcc))
      return *Toolkit;
  const std::string Conda = llvm::sys::Process::GetEnv("CONDA_PREFIX").value_or("");
  for (const char *Root : {Conda.c_str(), "/usr/local/cuda", "/opt/cuda", "/usr"})
    if (std::optional<std::string> Toolkit = toolkitAt(Root))
      return *Toolkit;
  // pip splits the toolkit, and its runtime's headers are of no use without the compiler's.
  const std::vector<std::string> &Packages = activeEnvironment().NvidiaPackages;
  if (llvm::any_of(Packages, [](const std::string &Package) {
        return llvm::sys::fs::exists(Package + "/include/crt/host_config.h");
      }))
    for (const std::string &Package : Packages)
      if (std::optional<std::string> Toolkit = toolkitAt(Package))
        return *Toolkit;
  return "";
}

llvm::Expected<ToolkitFinder> ToolkitFinder::create(StringRef CudaPath) {
  ToolkitFinder Finder;
  if (CudaPath.empty()) {
    for (const StringRef Variable : {"CUDA_PATH", "CUDA_HOME"})
      if (!Finder.Chosen)
        Finder.Chosen = toolkitAt(llvm::sys::Process::GetEnv(Variable).value_or(""));
    return Finder;
  }
  Finder.Chosen = CudaPath == "none" ? "" : toolkitAt(CudaPath);
  if (!Finder.Chosen)
    return llvm::createStringError("no CUDA Toolkit at '" + CudaPath +
                                   "': it has no include/cuda_runtime.h");
  return Finder;
}

std::string ToolkitFinder::toolkitFor(const CompileFlags &Flags) {
  if (Chosen)
    return *Chosen;
  if (std::optional<std::string> Toolkit = toolkitAt(Flags.CudaPath))
    return *Toolkit;
  const auto [Entry, IsNew] = ByCompiler.try_emplace(Flags.Compiler);
  if (IsNew)
    Entry->second = searchToolkit(Flags.Compiler);
  return Entry->second;
}

} // namespace smem::tool
