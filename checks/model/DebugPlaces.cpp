#include "checks/model/DebugPlaces.h"
#include "checks/model/Markers.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instruction.h"
#include "llvm/Support/Path.h"
#include <algorithm>

namespace smem {

std::string pathOf(const llvm::DIFile &File) {
  llvm::SmallString<256> Path(File.getFilename());
  llvm::sys::path::make_absolute(File.getDirectory(), Path);
  llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return std::string(Path);
}

CallStack callStackOf(const llvm::Instruction &Lowered, const Kernel &Owner) {
  const llvm::MDNode *Mark = Lowered.getMetadata(WrapperCallerNote);
  const llvm::Metadata *FirstCaller = Mark ? Mark->getOperand(0).get() : nullptr;
  bool IsWrapper = FirstCaller != nullptr;
  CallStack Stack;
  for (const llvm::DILocation *Place = Lowered.getDebugLoc(); Place;
       Place = Place->getInlinedAt()) {
    if (Place->getLine() == 0 || !Place->getFile())
      continue;
    const llvm::DISubprogram *Function = Place->getScope()->getSubprogram();
    const std::string Path = pathOf(*Place->getFile());
    IsWrapper = IsWrapper && Place != FirstCaller;
    Stack.push_back({{Path, Place->getLine(), std::max(Place->getColumn(), 1U)},
                     Function->getName().str(),
                     Owner.SystemFiles.contains(Path),
                     Owner.OtherProjectsFiles.contains(Path),
                     IsWrapper});
  }
  if (Stack.empty())
    Stack.push_back({Owner.Where, Owner.Name});
  return Stack;
}

uint64_t identityOf(const llvm::Instruction &Lowered) {
  llvm::hash_code Hash = llvm::hash_value(0);
  for (const llvm::DILocation *Place = Lowered.getDebugLoc(); Place; Place = Place->getInlinedAt())
    Hash = llvm::hash_combine(Hash, Place->getFilename(), Place->getLine(), Place->getColumn());
  return Hash;
}

} // namespace smem
