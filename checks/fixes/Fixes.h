// Proposes edits for findings, and keeps those that a second analysis confirms.
#pragma once

#include "checks/fixes/confirm/Ownership.h"
#include "checks/fixes/confirm/Reanalyzer.h"

namespace smem {

/// The findings of `Original`, each with its confirmed fix or a note on what to do by hand. An edit
/// that a finding already carries is a proposal, and is confirmed like the rest.
std::vector<Finding> withFixes(const Analysis &Original, clang::ASTContext &AST, Reanalyzer &Again,
                               fixes::Ownership Rights);

} // namespace smem
