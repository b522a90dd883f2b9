// Clang's CUDA headers and a file's leading includes, parsed once and kept.
#pragma once

#include "checks/frontend/dialect/PreprocessorFacts.h"
#include "checks/frontend/dialect/SourceFiles.h"

namespace smem {

struct PrecompiledHeader {
  std::string SourcePath; ///< Of a file that is not on disk.
  std::string Source;
  std::shared_ptr<llvm::MemoryBuffer> Storage;
  /// In `Storage`. Empty if the headers have errors, which only a whole parse can attribute.
  llvm::StringRef Ast;
  FileUse Use;
  PreprocessorFacts Facts;
};

/// Empty if there is none at `Path`, if it is damaged, or if a header that it read has changed or
/// would now be found elsewhere.
std::optional<PrecompiledHeader> loadPrecompiledHeader(llvm::StringRef Path);

/// Replaces `Path` atomically, or leaves it as it is if the disk refuses.
void storePrecompiledHeader(const PrecompiledHeader &Header, llvm::StringRef Path);

} // namespace smem
