#include "checks/model/DebugPlaces.h"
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
  CallStack Stack;
  for (const llvm::DILocation *Place = Lowered.getDebugLoc(); Place;
       Place = Place->getInlinedAt()) {
    if (Place->getLine() == 0 || !Place->getFile())
      continue;
    const llvm::DISubprogram *Function = Place->getScope()->getSubprogram();
    std::string Path = pathOf(*Place->getFile());
    const bool InLibrary =
        Owner.LibraryFiles && std::ranges::binary_search(*Owner.LibraryFiles, Path);
    Stack.push_back({{std::move(Path), Place->getLine(), std::max(Place->getColumn(), 1U)},
                     Function->getName().str(),
                     InLibrary});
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
