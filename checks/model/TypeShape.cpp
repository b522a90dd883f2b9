#include "checks/model/TypeShape.h"

namespace smem {

llvm::SmallVector<std::string, 1> TypeShape::pathsTo(uint64_t Offset) const {
  llvm::SmallVector<std::string, 1> Paths;
  const auto Descend = [&](const std::string &Step, const TypeShape &Inner, uint64_t Rest) {
    for (const std::string &Path : Inner.pathsTo(Rest))
      Paths.push_back(Step + Path);
  };
  if (Element)
    Descend("[" + std::to_string(Offset / Element->Size) + "]", *Element, Offset % Element->Size);
  for (const Member &Part : Members)
    if (Offset - Part.Offset < Part.Shape->Size)
      Descend(Part.Name.empty() ? "" : "." + Part.Name, *Part.Shape, Offset - Part.Offset);
  if (Paths.empty())
    Paths.emplace_back();
  return Paths;
}

} // namespace smem
