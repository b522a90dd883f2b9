// The checks that read the AST and need no run.
#pragma once

#include "checks/frontend/declarations/SharedCode.h"
#include "llvm/ADT/ArrayRef.h"

namespace smem {

/// smem-declaration.
std::vector<SourceFinding> checkDeclarations(ParsedFile &Parsed, const SharedCode &Code);

/// smem-unbacked-pointer.
std::vector<SourceFinding> checkUnbackedPointers(ParsedFile &Parsed, const SharedCode &Code);

/// smem-host-access.
std::vector<SourceFinding> checkHostAccess(ParsedFile &Parsed, const SharedCode &Code);

/// smem-declaration for a variable whose type has initializers, which never run in shared memory.
/// That is a fault only where a run has found an uninitialized read, whose place it takes.
std::optional<Finding> blameSkippedInitializer(const clang::VarDecl &Variable,
                                               const Finding &UninitializedRead);

/// The findings of the enabled checks, one at most for each variable.
std::vector<SourceFinding> checkSource(ParsedFile &Parsed, CheckSet Enabled);

} // namespace smem
