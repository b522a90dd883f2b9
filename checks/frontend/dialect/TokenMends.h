// Mends, between the preprocessor and the parser, what only nvcc's parser accepts. The text stays
// as it is, so every location and every edit still holds for the file on disk.
#pragma once

#include "checks/model/Location.h"
#include <map>

namespace clang {
class Preprocessor;
} // namespace clang

namespace smem {

class ParsedFile;

/// What nvcc does without, and only an error shows to be missing.
enum class Omission : uint8_t {
  Typename,       ///< As in `Traits::Loader(storage).load()`.
  Template,       ///< As in `reducer.Sum<4>(items)` or `Op::apply<4>(items)`.
  ExecutionSpace, ///< nvcc merges `__host__` and `__device__` over a function's declarations.
  ClassOfObject,  ///< nvcc takes `reference.Size` for a constant if the member is static.
  ScopeForPeriod, ///< The rest of that.
};

/// By the place where the token that they precede is spelled.
using Omissions = std::map<Location, Omission>;

Omissions findOmissions(ParsedFile &Parsed);

/// Supplies `Missing`. In `asm`, also supplies a comma between operands and doubles the `%` of a
/// register such as `%laneid`.
void mendTokens(clang::Preprocessor &PP, Omissions Missing);

} // namespace smem
