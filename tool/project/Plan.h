// Chooses the files to parse so that every input is seen, each header through an includer if any.
#pragma once

#include "tool/project/Inputs.h"

namespace smem::tool {

struct PlannedFile {
  const Unit *Main = nullptr;
  /// The input headers that it seems to include. Any that no parse reads is then linted alone.
  std::vector<std::string> Headers;
  /// It is no input itself, so only what concerns `Headers` is reported.
  bool OnlyForHeaders = false;
};

struct Plan {
  std::vector<PlannedFile> Files; ///< The same for the same tree, so that shards can divide them.
  std::vector<Failure> Failures;

  /// Every `Count`th file, starting at `Index`.
  std::vector<PlannedFile> shard(size_t Index, size_t Count) const;
};

llvm::Expected<Plan> planRun(llvm::ArrayRef<std::string> Paths, Project &Sources);

} // namespace smem::tool
