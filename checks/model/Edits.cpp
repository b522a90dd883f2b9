#include "checks/model/Edits.h"
#include <algorithm>
#include <set>

namespace smem {

std::optional<std::vector<Edit>> mergeEdits(llvm::ArrayRef<Edit> Left, llvm::ArrayRef<Edit> Right) {
  std::set<Edit> All(Left.begin(), Left.end());
  All.insert(Right.begin(), Right.end());
  const auto Collide = [](const Edit &Earlier, const Edit &Later) {
    return Earlier.File == Later.File && (Later.Offset < Earlier.Offset + Earlier.Length ||
                                          (Later.Offset == Earlier.Offset && Later.Length == 0));
  };
  if (std::ranges::adjacent_find(All, Collide) != All.end())
    return std::nullopt;
  return std::vector(All.begin(), All.end());
}

std::string applyEdits(llvm::StringRef Text, llvm::ArrayRef<Edit> Edits) {
  std::string Result;
  size_t Done = 0;
  for (const Edit &Change : Edits) {
    Result += Text.slice(Done, Change.Offset);
    Result += Change.Text;
    Done = std::max<size_t>(Done, Change.Offset + Change.Length);
  }
  return Result += Text.substr(Done);
}

} // namespace smem
