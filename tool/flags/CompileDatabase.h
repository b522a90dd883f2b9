// compile_commands.json and compile_flags.txt.
#pragma once

#include "tool/flags/CompileFlags.h"
#include "llvm/ADT/StringMap.h"
#include <optional>

namespace smem::tool {

struct CompileCommand {
  std::string File; ///< Absolute, as is `Directory`.
  std::string Directory;
  std::vector<std::string> Words;

  bool isCuda() const;
};

class CompileDatabase {
public:
  /// `Path` is the database or its folder.
  static llvm::Expected<CompileDatabase> load(llvm::StringRef Path);

  /// The database in `Directory` or in its `build` folder, which is where clangd looks.
  static std::optional<std::string> fileNear(llvm::StringRef Directory);

  const std::string &path() const { return Path; }
  llvm::ArrayRef<CompileCommand> commands() const { return Commands; }

  /// Those that compile this very file as CUDA.
  std::vector<const CompileCommand *> commandsFor(llvm::StringRef File) const;

  /// The CUDA command whose file is nearest, to lend its flags. Null if there is none.
  const CompileCommand *neighbourOf(llvm::StringRef File) const;

private:
  std::string Path;
  std::vector<CompileCommand> Commands;
  llvm::StringMap<std::vector<size_t>> CudaCommands; ///< By the file's real path.
};

} // namespace smem::tool
