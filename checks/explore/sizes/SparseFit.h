// Writes a column of integers as a sum of as few other columns as will do.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include <cstdint>
#include <optional>
#include <vector>

namespace smem {

struct FitTerm {
  size_t Column = 0;
  int64_t Factor = 0;
};

/// An exact fit with integer factors and at most `MaxTerms` terms. Of equally short fits, the one
/// with the earliest columns wins.
std::optional<std::vector<FitTerm>> fitSparse(llvm::ArrayRef<std::vector<int64_t>> Columns,
                                              llvm::ArrayRef<int64_t> Target, size_t MaxTerms);

} // namespace smem
