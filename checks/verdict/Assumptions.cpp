#include "checks/verdict/Assumptions.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

static bool isExcused(const Finding &Fault) {
  return Fault.Witness && !Fault.Witness->Assumption.empty();
}

/// A check in the host code would also apply to the other instantiations that are launched there.
static bool isOnlyInstanceAt(const Ledger &Book, const Evidence &Fault) {
  return llvm::all_of(Book.Instances, [&](const InstanceRecord &Other) {
    return Other.Subject == Fault.Subject ||
           llvm::none_of(Other.Launches, [&](const LaunchRecord &Launched) {
             return userLocation(Launched.Source->Site) == userLocation(Fault.Source->Site);
           });
  });
}

static Finding statementOf(const Ledger &Book, const Finding &Fault) {
  Evidence Facts = *Fault.Witness;
  Facts.CanCheckAssumption &= isOnlyInstanceAt(Book, Facts);
  const bool IsOfInput = llvm::StringRef(Facts.Assumption).starts_with("input is ");
  Finding Statement{Check::UnstatedAssumption,
                    Facts.Source->Site.empty() ? Facts.Subject->Where
                                               : userLocation(Facts.Source->Site),
                    "'" + Facts.Subject->Instance + (IsOfInput ? "' assumes that " : "' needs ") +
                        Facts.Assumption,
                    Fault.Kernel,
                    Fault.Variable,
                    {{Fault.Where, "otherwise " + Fault.Message}}};
  llvm::append_range(Statement.Notes, Fault.Notes);
  Statement.Witness = std::make_shared<const Evidence>(std::move(Facts));
  return Statement;
}

void stateAssumptions(const Ledger &Book, std::vector<Finding> &Findings,
                      std::vector<std::string> &Stated, bool KeepsFaults) {
  std::vector<Finding> Statements;
  for (const Finding &Fault : llvm::make_filter_range(Findings, isExcused)) {
    Finding Own = statementOf(Book, Fault);
    const auto Like = llvm::find_if(Statements, [&](const Finding &Other) {
      return Other.Where == Own.Where && Other.Message == Own.Message;
    });
    if (Like == Statements.end())
      Statements.push_back(std::move(Own));
    else
      Like->Notes.push_back(Own.Notes.front());
    if (!llvm::is_contained(Stated, Fault.Witness->Assumption))
      Stated.push_back(Fault.Witness->Assumption);
  }
  if (!KeepsFaults)
    std::erase_if(Findings, isExcused);
  llvm::append_range(Findings, Statements);
}

} // namespace smem
