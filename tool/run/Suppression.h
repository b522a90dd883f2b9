// NOLINT comments, read by clang-tidy's own library.
#pragma once

#include "checks/model/Finding.h"

namespace smem::tool {

void dropSuppressed(std::vector<Finding> &Findings);

} // namespace smem::tool
