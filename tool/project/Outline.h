// What a file's tokens say about it, with no parse: its includes, and whether it holds CUDA.
#pragma once

#include "clang/Lex/Token.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringSet.h"
#include <string>
#include <vector>

namespace smem::tool {

struct Include {
  std::string Name;
  bool IsQuoted = false;
};

/// Conditionals are not evaluated, so this errs towards too much.
struct Outline {
  std::string Problem; ///< Why the file cannot be read as source, if it cannot.
  std::vector<Include> Includes;
  llvm::StringSet<> MacroLikeNames; ///< Those in capitals, and all that a directive has.
  bool IsEmpty = true;
  bool HasKernel = false;     ///< `__global__`.
  bool HasShared = false;     ///< `__shared__`.
  bool HasDeviceCode = false; ///< `__device__`.
  bool HasKernelHint = false; ///< A launch, a thread index, or an include that a macro names.
  bool HasMain = false;

  bool mayInvolveKernel() const { return HasKernel || HasShared || HasKernelHint; }
};

/// `Text` is followed by a null byte. `Word` is empty unless the token is a name or a keyword.
void forEachToken(llvm::StringRef Text,
                  llvm::function_ref<void(const clang::Token &Token, llvm::StringRef Word)> Visit);

Outline outlineOfText(llvm::StringRef Text);

class Outlines {
public:
  const Outline &of(llvm::StringRef File);

private:
  llvm::StringMap<Outline> Known;
};

} // namespace smem::tool
