// The members of a type, by which a report names a byte.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include <memory>
#include <string>
#include <vector>

namespace smem {

struct TypeShape;
using TypeShapePointer = std::shared_ptr<const TypeShape>;

/// A scalar, or a record as small as a vector, has neither elements nor members.
struct TypeShape {
  struct Member {
    std::string Name; ///< Empty for a base or an anonymous union.
    uint64_t Offset = 0;
    TypeShapePointer Shape;
  };

  uint64_t Size = 1;
  TypeShapePointer Element; ///< Of an array.
  std::vector<Member> Members;

  bool isScalar() const { return !Element && Members.empty(); }
  /// As in `.stages[2].keys[5]`: one path for each member of a union that holds the byte.
  llvm::SmallVector<std::string, 1> pathsTo(uint64_t Offset) const;
};

} // namespace smem
