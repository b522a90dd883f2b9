// Respells the names that a missing header would have declared, so that the code around them
// compiles. What they stand for is in include/nvcc/Placeholders.h.
#pragma once

#include "checks/model/Finding.h"

namespace clang {
class Decl;
class FunctionDecl;
class QualType;
} // namespace clang

namespace smem {

class ParsedFile;

enum class Respell : uint8_t { DeviceCode, AllCode };

/// Adds one for each name that `Parsed`, which has `Edits` already, lacks. No edit moves any text.
/// Returns whether there were any.
bool addPlaceholders(ParsedFile &Parsed, Respell Side, std::vector<Edit> &Edits);

/// `Placeholders`, which are for the text after `Edits`, together with those.
std::vector<Edit> withPlaceholders(llvm::ArrayRef<Edit> Edits, llvm::ArrayRef<Edit> Placeholders);

/// Whether the user's code takes the size of a type that holds one.
bool measuresPlaceholder(ParsedFile &Parsed);

bool isPlaceholder(const clang::FunctionDecl &Function);

/// Such a type has the wrong size.
bool holdsPlaceholder(clang::QualType Type);

/// Whether it is what a placeholder calls where the real code may wait or use shared memory.
bool isUnknownEffect(const clang::Decl &Called);

} // namespace smem
