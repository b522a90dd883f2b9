// Respells the names that a missing header would have declared, so that the code around them
// compiles. What they stand for is in include/nvcc/Placeholders.h.
#pragma once

#include "checks/model/Finding.h"

namespace clang {
class Decl;
class QualType;
} // namespace clang

namespace smem {

class ParsedFile;

/// Adds one for each name in device code that `Parsed`, which has `Edits` already, lacks. No edit
/// moves any text. Returns whether there were any.
bool addPlaceholders(ParsedFile &Parsed, std::vector<Edit> &Edits);

/// Such a type has the wrong size.
bool holdsPlaceholder(clang::QualType Type);

/// Whether it is what a placeholder calls where the real code may wait or use shared memory.
bool isUnknownEffect(const clang::Decl &Called);

} // namespace smem
