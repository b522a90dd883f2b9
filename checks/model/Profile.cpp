#include "checks/model/Profile.h"
#include "llvm/Support/FormatVariadic.h"
#include <cstdlib>
#include <ctime>
#include <sys/resource.h>

namespace smem {

bool isTracing() {
  static const bool Wanted = std::getenv("SMEM_TIDY_TRACE") != nullptr;
  return Wanted;
}

void profileEndOf(llvm::StringRef Phase) {
  static const bool Wanted = std::getenv("SMEM_TIDY_PROFILE") != nullptr;
  if (!Wanted)
    return;
  rusage Used{};
  getrusage(RUSAGE_SELF, &Used);
  llvm::errs() << llvm::formatv("profile: {0,-10} {1,7:f3} s {2,5} MB\n", Phase,
                                static_cast<double>(std::clock()) / CLOCKS_PER_SEC,
                                Used.ru_maxrss / 1024)
                      .str();
}

} // namespace smem
