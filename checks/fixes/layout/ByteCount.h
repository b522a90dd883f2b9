// Mends the author's own byte count, where it is computed.
#pragma once

#include "checks/explore/sizes/NeededSizes.h"
#include "checks/fixes/Proposal.h"
#include "checks/fixes/source/SourceText.h"

namespace smem::fixes {

class ByteCount {
public:
  /// `Passed` is the count as `Host` hands it on, to `Call`. `Words` are those of that place.
  ByteCount(const FixRequest &Request, const clang::FunctionDecl &Host, const clang::CallExpr &Call,
            const clang::Expr &Passed, Vocabulary Words)
      : Request(Request), Host(Host), Call(Call), Passed(Passed), Words(std::move(Words)) {}

  /// Small changes first, and then `Needed` in place of the count. All are left to be confirmed at
  /// the edges of the guards. The footprint is empty if the witness does not run to its end.
  void addMends(Plan &Fixes, const std::optional<Footprint> &Touched,
                llvm::ArrayRef<SizeFormula> Needed) const;

private:
  /// What `Value` is computed from and nothing else uses, or else `Value` itself.
  const clang::Expr &originOf(const clang::Expr &Value) const;
  /// `Root` and everything under it, through the definitions that serve only as byte counts.
  std::vector<const clang::Expr *> partsOf(const clang::Expr &Root) const;
  bool hasUnit(const clang::Expr &Value) const;
  std::string unitOf(const Partition &Through) const;
  /// Otherwise `Part` can be edited only in the macro that makes the launch.
  bool isEditedInFile(const clang::Expr &Part) const;
  /// Where an edit of `Whole` has `Part`.
  std::optional<Span> spanWithin(const clang::Expr &Whole, const clang::Expr &Part) const;
  std::string textWithin(const clang::Expr &Whole, const clang::Expr &Part) const;
  void write(Plan &Fixes, const clang::Expr &Part, const std::string &Code) const;
  void addUnits(Plan &Fixes, const Footprint &Touched) const;
  void addRoundings(Plan &Fixes) const;
  void addFormula(Plan &Fixes, llvm::ArrayRef<SizeFormula> Needed) const;

  const FixRequest &Request;
  const clang::FunctionDecl &Host;
  const clang::CallExpr &Call;
  const clang::Expr &Passed;
  Vocabulary Words;
};

} // namespace smem::fixes
