// The source of a launch: its statement, and where its byte count is written.
#pragma once

#include "checks/fixes/Proposal.h"
#include "checks/fixes/source/Gap.h"

namespace smem::fixes {

struct LaunchSite {
  const clang::CallExpr *Call = nullptr;
  Gap Statement;
  const clang::Expr *Block = nullptr; ///< Null if a configuration gets it piece by piece.
  const clang::Expr *Bytes = nullptr; ///< Null if the launch gives none.
  /// The argument after which a count that is left out would go; null for a configuration.
  const clang::Expr *BeforeBytes = nullptr;

  const clang::FunctionDecl &host() const { return Statement.function(); }
};

/// The launch of the request's witness, as it is written: never in an instantiation.
std::optional<LaunchSite> findLaunchSite(const FixRequest &Request);

/// Among the arguments of a launch's call, or of the call that its chevrons stand for.
std::optional<unsigned> positionOfBytes(const clang::CallExpr &Call);

/// Gives `Bytes` to a launch that has no count. No edits if that would be inside a macro.
std::vector<Edit> addByteCount(const LaunchSite &Site, const std::string &Bytes);

/// One dimension of a `dim3`, or of the number that is converted to one; empty if it is not
/// written.
std::string dimensionOf(const clang::Expr &Shape, char Axis, const clang::ASTContext &AST);

/// Whether `Call` raises the limit on a kernel's dynamic bytes.
bool isOptIn(const clang::CallExpr &Call);

} // namespace smem::fixes
