// What each kind of fix is given, and what it answers.
#pragma once

#include "checks/fixes/source/KernelFlow.h"
#include "checks/model/Report.h"

namespace smem::fixes {

struct FixRequest {
  const Evidence &Witness;
  const Places &Source;
  const clang::FunctionDecl &Kernel; ///< The instantiation that the witness ran.
  KernelFlow &Flow;
  std::vector<const Evidence *> Related; ///< Other races of that instantiation, with one cause.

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
  /// It is cheaper than the next option only if it needs no further edit.
  bool MustSuffice = false;
  bool IsInHelper = false; ///< It may serve several calls that would each need an edit.
  bool IsForWarp = false;  ///< It is right only if no instantiation or launch crosses warps.
};

struct Plan {
  std::vector<Proposal> Options; ///< Best first.
  std::optional<Note> ByHand;    ///< What to do if none is confirmed, where that is known.

  /// Ignores an option that has no edits, or is there already with no condition.
  void add(std::vector<Edit> Edits, Location Where, const llvm::Twine &Message) {
    if (!Edits.empty() && llvm::none_of(Options, [&](const Proposal &Known) {
          return Known.Edits == Edits && !Known.MustSuffice;
        }))
      Options.push_back({std::move(Edits), {std::move(Where), Message.str()}});
  }
  void mustSufficeFrom(size_t Index) {
    for (Proposal &Option : llvm::drop_begin(Options, Index))
      Option.MustSuffice = true;
  }
  void insert(const Gap &Place, const std::string &Code) {
    add(insertAt(Place, Code), Place.where(), "insert '" + quotable(Code) + "' here");
  }
  void replace(const Gap &Place, const std::string &Code) {
    add(replaceAt(Place, Code), Place.where(), "replace this with '" + quotable(Code) + "'");
  }
  void move(const Gap &From, const Gap &Place) {
    add(moveTo(From, Place), Place.where(),
        "move '" + quotable(textOf(From.ast(), *From.next())) + "' from line " +
            llvm::Twine(From.where().Line) + " to here");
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
Plan planHostCheck(const FixRequest &Request);

} // namespace smem::fixes
