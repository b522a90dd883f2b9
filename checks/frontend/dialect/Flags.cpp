#include "checks/frontend/dialect/Flags.h"
#include "clang/Basic/OffloadArch.h"
#include "clang/Options/OptionUtils.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <dlfcn.h>
#include <set>

namespace smem {
namespace {

bool clangKnows(llvm::StringRef Target) {
  return clang::IsNVIDIAOffloadArch(clang::StringToOffloadArch(Target));
}

std::string nearestKnownTarget(llvm::StringRef Target) {
  // A family target, as in sm_100f, has most of what the `a` target has.
  const bool Specific = Target.ends_with("a") || Target.ends_with("f");
  for (unsigned Capability = capabilityOf(Target); Capability != 0; --Capability) {
    std::string Plain = "sm_" + std::to_string(Capability);
    if (Specific && clangKnows(Plain + "a"))
      return Plain + "a";
    if (clangKnows(Plain))
      return Plain;
  }
  return DefaultTarget.str();
}

void add(std::vector<std::string> &Flags, std::initializer_list<std::string> More) {
  llvm::append_range(Flags, More);
}

} // namespace

unsigned capabilityOf(llvm::StringRef Target) {
  unsigned Capability = 0;
  return Target.drop_until(llvm::isDigit).take_while(llvm::isDigit).getAsInteger(10, Capability)
             ? 0
             : Capability;
}

bool isOlder(llvm::StringRef Target, llvm::StringRef Other) {
  return std::pair(capabilityOf(Target), Target.size()) <
         std::pair(capabilityOf(Other), Other.size());
}

std::string newestTarget(llvm::ArrayRef<std::string> Targets) {
  if (Targets.empty())
    return DefaultTarget.str();
  return *llvm::max_element(Targets, isOlder);
}

bool namesOtherGpu(llvm::StringRef Macro, llvm::ArrayRef<std::string> Targets) {
  llvm::SmallVector<llvm::StringRef> Words;
  llvm::SplitString(Macro, Words, "_");
  return llvm::any_of(Words, [&](llvm::StringRef Word) {
    const unsigned First = llvm::StringSwitch<unsigned>(Word)
                               .Case("VOLTA", 70)
                               .Case("TURING", 75)
                               .Case("AMPERE", 80)
                               .Case("HOPPER", 90)
                               .Case("BLACKWELL", 100)
                               .StartsWith("SM", capabilityOf(Word))
                               .Default(0);
    const auto GenerationOf = [](unsigned Capability) { return std::min(Capability / 10, 10U); };
    constexpr unsigned Oldest = 50;
    return First >= Oldest && llvm::none_of(Targets, [&](const std::string &Target) {
             return GenerationOf(capabilityOf(Target)) == GenerationOf(First);
           });
  });
}

std::string archListFlag(llvm::ArrayRef<std::string> Targets) {
  std::set<unsigned> Levels;
  for (const std::string &Target : Targets)
    Levels.insert(archLevelOf(capabilityOf(Target)));
  return "-D__CUDA_ARCH_LIST__=" +
         llvm::join(llvm::map_range(Levels, [](unsigned Level) { return llvm::utostr(Level); }),
                    ",");
}

std::string toolkitHeaders(llvm::StringRef Toolkit) { return (Toolkit + "/include").str(); }

std::vector<std::string> dialectFlags(llvm::StringRef Toolkit, llvm::StringRef Target,
                                      llvm::StringRef Headers) {
  const std::string Root = Headers.str();
  const std::string Nearest = nearestKnownTarget(Target);
  std::vector<std::string> Flags;
  add(Flags, {"-x", "cuda", "--cuda-device-only", "--cuda-gpu-arch=" + Nearest});
  // The driver refuses a toolkit that has only headers, so it is told of none.
  add(Flags, {"-nocudainc", "-nocudalib", "--cuda-path=" + Root});
  add(Flags, {"--cuda-feature=+ptx90", "-Xclang", "-target-sdk-version=12.9"});
  if (Nearest.ends_with("a")) {
    const std::string Level = std::to_string(capabilityOf(Nearest)) + "0";
    add(Flags, {"-D__CUDA_ARCH_FAMILY_SPECIFIC__=" + Level,
                Target.ends_with("f")
                    ? "-U__CUDA_ARCH_FEAT_SM" + std::to_string(capabilityOf(Nearest)) + "_ALL"
                    : "-D__CUDA_ARCH_SPECIFIC__=" + Level});
  }
  add(Flags, {archListFlag(Nearest)});
  // For launches from device code.
  add(Flags, {"-fgpu-rdc"});
  add(Flags, {"-isystem", Root + "/overrides"});
  if (Toolkit.empty()) {
    add(Flags, {"-isystem", Root + "/builtin", "-include", Root + "/builtin/cuda_runtime.h"});
  } else {
    const std::string Include = toolkitHeaders(Toolkit);
    // Moving /usr/include forward would break the C++ library's #include_next.
    if (!llvm::sys::fs::equivalent(Include, "/usr/include"))
      add(Flags, {"-isystem", Include});
    // As under nvcc, a project's own copy of cub comes first. What -Xclang passes is placed last.
    add(Flags, {"-Xclang", "-isystem", "-Xclang", Include + "/cccl"});
    add(Flags, {"-include", ClangCudaWrapper.str()});
  }
  add(Flags, {"-include", Root + ForcedInclude.str()});
  return Flags;
}

std::string resourceDirectory() {
  // A symbol's address could be that of a stub in our own binary; a name in Clang's table is not.
  Dl_info Library{};
  if (dladdr(clang::OffloadArchToString(clang::OffloadArch::SM_80), &Library) == 0)
    return {};
  llvm::SmallString<128> Path(Library.dli_fname);
  (void)llvm::sys::fs::real_path(Library.dli_fname, Path);
  // It is in lib/, or in lib/<triple>/ as on Debian.
  std::string Beside = clang::GetResourcesPath(Path);
  return llvm::sys::fs::exists(Beside + "/include")
             ? Beside
             : clang::GetResourcesPath(llvm::sys::path::parent_path(Path));
}

} // namespace smem
