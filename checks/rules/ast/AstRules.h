// The checks that read the AST and need no run.
#pragma once

#include "checks/rules/ast/SharedCode.h"
#include "llvm/ADT/ArrayRef.h"

namespace smem {

/// smem-declaration.
std::vector<Lesson> checkDeclarations(ParsedFile &Parsed, const SharedCode &Code);

/// smem-unbacked-pointer.
std::vector<Lesson> checkUnbackedPointers(ParsedFile &Parsed, const SharedCode &Code);

/// smem-host-access.
std::vector<Lesson> checkHostAccess(ParsedFile &Parsed, const SharedCode &Code);

/// smem-declaration for a variable whose type has initializers, which never run in shared memory.
/// That is a fault only where a run has found an uninitialized read, whose place it takes.
std::optional<Finding> blameSkippedInitializer(const clang::VarDecl &Variable,
                                               const Finding &UninitializedRead);

/// The lessons of the enabled checks, one at most for each variable.
std::vector<Lesson> checkAst(ParsedFile &Parsed, CheckSet Enabled);

} // namespace smem
