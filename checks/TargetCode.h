// The kernels and launches of one parse, which can be analysed under several sets of options.
#pragma once

#include "checks/Parsers.h"
#include "checks/frontend/host/Launches.h"
#include "checks/frontend/lowering/KernelFinder.h"
#include "llvm/ADT/StringMap.h"
#include <set>

namespace smem {

struct TargetRequest {
  std::string Target;
  bool HasToolkit = true;
  std::set<std::string> OnlyKernels; ///< By name; empty for all.
  std::string Selection;             ///< The globs of `--kernel`.
  bool HasPlaceholders = false;      ///< Host code is then read from a parse of its own.
};

/// Whether the values that an entry point receives are taken from its callers in other files.
enum class Callers : uint8_t { Unknown, Read };

class TargetCode {
public:
  /// `Parsed` is what `Parsing` gave for the target with `Edits`.
  TargetCode(ParsedFile &Parsed, TargetRequest Asked, Parsers &Parsing, llvm::ArrayRef<Edit> Edits);
  ~TargetCode();

  /// With those in other files.
  std::vector<Launch> launchesOf(const clang::FunctionDecl &Kernel,
                                 Callers From = Callers::Unknown) const;
  /// The names of the functions that lead to its launches, and that other files can call.
  std::vector<std::string> entriesOf(const FoundKernel &Kernel) const;
  /// The other files that name the kernel, and whose launches of it could not be read.
  std::vector<std::string> unreadLaunchersOf(const clang::FunctionDecl &Kernel) const;

  ParsedFile &Parsed;
  TargetRequest Request;
  std::vector<FoundKernel> Kernels; ///< Those that were asked for.
  size_t Families = 0;              ///< Kernels that can be run, asked for or not.
  size_t FamiliesInUse = 0;         ///< Of those, the ones whose template arguments are no guess.
  std::unique_ptr<ParsedFile> HostParse;

private:
  using Definitions = std::vector<const clang::FunctionDecl *>;

  /// Whether the text seems to launch a kernel in code that a missing header has broken.
  bool hasLostLaunch() const;
  void readHostPass(const Definitions &WithShared, const Definitions &Plain,
                    ResultFinder FindResult);
  std::vector<Route> ownRoutesTo(const clang::FunctionDecl &Kernel) const;
  /// Null if no other file is likely to launch it.
  const OutsideUses *outsideUsesOf(const clang::FunctionDecl &Kernel) const;

  OtherFiles *Others;
  llvm::DenseSet<const clang::FunctionDecl *> WithSharedMemory;
  std::optional<HostCode> InDevicePass;
  std::optional<HostCode> InHostPass;
  llvm::StringMap<const clang::FunctionDecl *> HostKernels; ///< By symbol.
};

} // namespace smem
