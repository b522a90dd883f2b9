// Finds the user's kernels, and the instances of each that can be analysed.
#pragma once

#include "checks/frontend/dialect/UserText.h"
#include "checks/frontend/lowering/LinkedHelpers.h"
#include "checks/model/Finding.h"
#include "checks/model/Gap.h"
#include <map>

namespace clang {
class VarDecl;
} // namespace clang

namespace smem {

class ParsedFile;

/// Why a branch of a conditional was not parsed.
struct Hiding {
  enum Category : uint8_t { Architecture, Macro, Error };

  Category Cause = Architecture;
  /// A newer target that is likely to show it, or a macro that nothing defines. It may be empty.
  std::string Name;
  std::string AlsoByMacro; ///< Beside the architecture, one that nothing defines.
};

/// Those with shared-memory code, by the places of their directives.
using HiddenBranches = std::map<Location, Hiding>;

/// One kernel as it is written, or a generic entry with one operator.
struct FoundKernel {
  std::string Name;
  Location Where;
  std::vector<KernelInstance> Instances; ///< The sound ones that reach shared memory.
  /// The sound instances that reach no shared memory. Their launches may ask for some all the same.
  std::vector<const clang::FunctionDecl *> PlainInstances;
  std::vector<Gap> UnseenCalls;                        ///< Of those.
  std::vector<const clang::VarDecl *> SharedVariables; ///< Of broken instances too.
  std::optional<Note> Error;   ///< That breaks an instance which might reach shared memory.
  bool Uninstantiated = false; ///< It might reach shared memory, and no guess compiles.
  HiddenBranches Hidden;
  std::vector<TextSpan> Code; ///< Its own text, and that of the user's functions that it calls.

  bool isGuessed() const {
    return !Instances.empty() && Instances.front().GuessedTemplateArguments;
  }
};

/// In source order, with those that are lost to an error or hidden last. Kernels in system headers
/// are not the user's, and are left out, as are a library's kernels that the file does not use
/// and those that the globs of `Selection` do not take.
std::vector<FoundKernel> findKernels(ParsedFile &Parsed, llvm::StringRef Target,
                                     llvm::StringRef Selection, HelperFinder FindHelper);

/// Every instance of the user's kernels, with no look at what they reach.
std::vector<const clang::FunctionDecl *> kernelDefinitions(ParsedFile &Parsed);

} // namespace smem
