// What each kind of fix is given, and what it answers.
#pragma once

#include "checks/fixes/source/CodePath.h"
#include "checks/model/Evidence.h"
#include "checks/model/Report.h"

namespace smem::fixes {

struct FixRequest {
  const Evidence &Witness;
  const Places &Source;
  const clang::FunctionDecl &Kernel; ///< The instantiation that the witness ran.

  clang::ASTContext &ast() const { return Source.ast(); }
  CodePath pathOf(const AccessEvidence &Access) const {
    return pathTo(Source, Kernel, Access.Stack);
  }
  bool hasLaunch() const { return Witness.Source && !Witness.Source->Site.empty(); }
};

/// Edits to the source as it is on disk, and the note that tells of them.
struct Proposal {
  std::vector<Edit> Edits;
  Note Summary;
};

struct Plan {
  std::vector<Proposal> Options; ///< Best first.
  std::optional<Note> ByHand;    ///< What to do if none is confirmed, where that is known.

  /// Ignores an option that has no edits or is there already.
  void add(std::vector<Edit> Edits, Location Where, const llvm::Twine &Message) {
    if (!Edits.empty() && std::ranges::count(Options, Edits, &Proposal::Edits) == 0)
      Options.push_back({std::move(Edits), {std::move(Where), Message.str()}});
  }
};

Plan planBlockBarrier(const FixRequest &Request);
Plan planWarpBarrier(const FixRequest &Request);
Plan planAtomic(const FixRequest &Request);
Plan planAsyncWait(const FixRequest &Request);
Plan planClusterBarrier(const FixRequest &Request);
Plan planSeparateExterns(const FixRequest &Request);
Plan planMovedPartition(const FixRequest &Request);
Plan planAlignment(const FixRequest &Request);
Plan planLaunchSize(const FixRequest &Request);
Plan planOptIn(const FixRequest &Request);

} // namespace smem::fixes
