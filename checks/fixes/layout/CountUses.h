// Tells the variables and functions that serve only as a launch's byte count.
#pragma once

#include "clang/AST/Expr.h"

namespace smem::fixes {

/// Whether nothing reads it but launches, opt-ins, tests against a limit and the like. A larger
/// value then changes no result.
bool servesOnlyAsCount(const clang::ValueDecl &Declared, clang::ASTContext &AST);

/// The values that such a variable is given, or that such a function returns, if `Use` names or
/// calls one; else none.
std::vector<const clang::Expr *> privateDefinitionsOf(const clang::Expr &Use,
                                                      clang::ASTContext &AST);

/// How many launches of `Host` name `Variable`, or store it in a configuration.
size_t launchesWith(const clang::VarDecl &Variable, const clang::FunctionDecl &Host);

/// Whether `Part` is in an argument of a macro that also uses it as something other than a count.
bool isArgumentWithOtherUses(const clang::Expr &Part, const clang::FunctionDecl &Host);

} // namespace smem::fixes
