#include "checks/explore/sizes/SparseFit.h"
#include <algorithm>
#include <cmath>

namespace smem {

using Matrix = std::vector<std::vector<double>>;

/// Gauss-Jordan elimination of the first `Unknowns` columns. False if they are not independent.
static bool eliminate(Matrix &Rows, size_t Unknowns) {
  constexpr double Zero = 1e-7;
  for (size_t Column = 0; Column < Unknowns; ++Column) {
    const auto Pivot = std::max_element(
        Rows.begin() + static_cast<ptrdiff_t>(Column), Rows.end(),
        [&](const auto &A, const auto &B) { return std::abs(A[Column]) < std::abs(B[Column]); });
    if (Pivot == Rows.end() || std::abs((*Pivot)[Column]) < Zero)
      return false;
    std::swap(*Pivot, Rows[Column]);
    for (size_t Row = 0; Row < Rows.size(); ++Row) {
      const double Ratio = Row == Column ? 0 : Rows[Row][Column] / Rows[Column][Column];
      for (size_t I = Column; I <= Unknowns; ++I)
        Rows[Row][I] -= Ratio * Rows[Column][I];
    }
  }
  return true;
}

/// Finds the factors of `Terms`, and checks them in exact arithmetic.
static bool solve(llvm::ArrayRef<std::vector<int64_t>> Columns, llvm::ArrayRef<int64_t> Target,
                  std::vector<FitTerm> &Terms) {
  Matrix Rows(Target.size());
  for (size_t Row = 0; Row < Target.size(); ++Row) {
    for (const FitTerm &Term : Terms)
      Rows[Row].push_back(static_cast<double>(Columns[Term.Column][Row]));
    Rows[Row].push_back(static_cast<double>(Target[Row]));
  }
  if (!eliminate(Rows, Terms.size()))
    return false;
  for (size_t I = 0; I < Terms.size(); ++I) {
    const double Factor = Rows[I].back() / Rows[I][I];
    if (std::abs(Factor) > INT32_MAX)
      return false;
    Terms[I].Factor = std::llround(Factor);
  }
  for (size_t Row = 0; Row < Target.size(); ++Row) {
    int64_t Sum = 0;
    for (const FitTerm &Term : Terms)
      Sum += Term.Factor * Columns[Term.Column][Row];
    if (Sum != Target[Row])
      return false;
  }
  return true;
}

static bool extend(llvm::ArrayRef<std::vector<int64_t>> Columns, llvm::ArrayRef<int64_t> Target,
                   size_t Wanted, std::vector<FitTerm> &Terms) {
  if (Terms.size() == Wanted)
    return solve(Columns, Target, Terms);
  for (size_t Next = Terms.empty() ? 0 : Terms.back().Column + 1; Next < Columns.size(); ++Next) {
    Terms.push_back({Next});
    if (extend(Columns, Target, Wanted, Terms))
      return true;
    Terms.pop_back();
  }
  return false;
}

std::optional<std::vector<FitTerm>> fitSparse(llvm::ArrayRef<std::vector<int64_t>> Columns,
                                              llvm::ArrayRef<int64_t> Target, size_t MaxTerms) {
  for (size_t Wanted = 1; Wanted <= MaxTerms; ++Wanted)
    if (std::vector<FitTerm> Terms; extend(Columns, Target, Wanted, Terms))
      return Terms;
  return std::nullopt;
}

} // namespace smem
