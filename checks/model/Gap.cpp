#include "checks/model/Gap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace smem {

std::string shortPlace(const Location &Where) {
  return llvm::formatv("{0}:{1}", llvm::sys::path::filename(Where.File), Where.Line);
}

} // namespace smem
