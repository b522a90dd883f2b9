// Chooses the files to parse so that every input is seen as in a run over its whole project.
#pragma once

#include "tool/project/Inputs.h"
#include <set>

namespace smem::tool {

struct PlannedFile {
  const Unit *Main = nullptr;
  /// The input headers that it seems to include. Any that no parse reads is then linted alone.
  std::vector<std::string> Headers;
  /// If it is no input itself, only what concerns these inputs is reported.
  std::vector<std::string> OnlyFor;
  /// If there are any, only the kernels of these names count, and those that they lead to.
  std::set<std::string> Entries;
};

struct Plan {
  std::vector<PlannedFile> Files; ///< The same for the same tree, so that shards can divide them.
  std::vector<const Unit *> Callers; ///< The inputs that may lead to kernels of other files.
  std::vector<Failure> Failures;
};

/// Every `Count`th item, starting at `Index`.
template <typename Item>
std::vector<Item> shardOf(const std::vector<Item> &All, size_t Index, size_t Count) {
  std::vector<Item> Share;
  for (; Index < All.size(); Index += Count)
    Share.push_back(All[Index]);
  return Share;
}

llvm::Expected<Plan> planRun(llvm::ArrayRef<std::string> Paths, Project &Sources, Linkage &Links);

} // namespace smem::tool
