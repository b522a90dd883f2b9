// nvcc accepts a launch spelled `k << <grid, block >> > ()`, as formatters leave it.
#pragma once

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace smem {

/// `Text` with such chevrons joined and all else at the offset where it was. Empty if there are
/// none. A null byte must follow `Text`.
std::optional<std::string> joinChevrons(llvm::StringRef Text);

} // namespace smem
