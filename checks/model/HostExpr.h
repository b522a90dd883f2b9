// Integer expressions over the values that host code leaves open.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include <cstdint>
#include <memory>
#include <optional>
#include <set>

namespace smem {

/// A value for each of a launch's unknowns, by index.
using Assignment = llvm::ArrayRef<int64_t>;

/// Immutable and cheap to copy. The default is the constant zero.
class HostExpr {
public:
  HostExpr() = default;
  static HostExpr constant(int64_t Value);
  static HostExpr unknown(unsigned Index);

  std::optional<int64_t> asConstant() const;
  /// Empty where the host's arithmetic is undefined, as in a division by zero.
  std::optional<int64_t> evaluate(Assignment Values) const;
  /// Whether the value under `Values` is computed from an unknown. A constant that an unknown
  /// merely selects, as in `n < 1024 ? 32 : 256`, is the program's own choice and is no guess.
  bool isGuess(Assignment Values) const;
  std::set<unsigned> unknowns() const;

private:
  struct Node;
  std::shared_ptr<const Node> Root;
};

} // namespace smem
