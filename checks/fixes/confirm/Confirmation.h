// Analyses edited source, and tells what the edits cured and what they left or brought in.
#pragma once

#include "checks/fixes/confirm/Reanalyzer.h"
#include "checks/fixes/source/Places.h"
#include <map>
#include <set>

namespace smem::fixes {

/// Tells a fault from others, and stays the same when edits move it.
using FaultKey = std::pair<Check, std::vector<clang::SourceLocation>>;

FaultKey keyOf(const Finding &Fault, const Places &Source);

/// Whether the fault is one of layout that only unrestricted input shows. No size mends that.
bool needsUnboundedRoom(const Finding &Fault);

/// The outcome of one set of edits.
struct EditOutcome {
  Places Source;
  bool Breaks = false;        ///< It parses worse, or leaves some kernel less well analysed.
  std::set<FaultKey> Present; ///< At any tier.
  /// What has to be mended too: faults that the edits bring in or uncover, and what is left of a
  /// finding that they silence.
  std::vector<Finding> Owed;
  /// Where faults stand that are not excused, and of a kind that has a fix.
  std::set<clang::SourceLocation> Faulty;
};

class Confirmation {
public:
  Confirmation(const Analysis &Original, clang::ASTContext &AST, Reanalyzer &Again);

  /// `Edits` are sorted and do not collide. Null once the file's tries are spent.
  const EditOutcome *attempt(const std::vector<Edit> &Edits);
  /// Whether nothing stands against the edits of an outcome of `attempt`.
  bool isClean(const EditOutcome &Outcome);
  /// Whether `Race` is also gone in the instantiations and launches that were not run before.
  bool isGoneEverywhere(const EditOutcome &Outcome, const std::string &Kernel,
                        const FaultKey &Race);
  unsigned tries() const { return Outcomes.size(); }
  /// The other faults that have the same cause as a finding, and are not excused.
  std::vector<Finding> relatedTo(const FaultKey &Key) const;

private:
  struct KnownFault {
    const ObservedFault *Seen;
    size_t Group;
  };

  bool analysesLess(const FileReport &After);
  bool isLeftOver(const ObservedFault &Fault, const FaultKey &Key,
                  const std::set<size_t> &Silenced) const;
  bool isBroughtIn(const ObservedFault &Fault, const FaultKey &Key, const Places &Edited);
  bool isStillShort(const Finding &Fault, const FaultKey &Key);
  bool isUncovered(const Finding &Fault, const FaultKey &Key);
  void judge(const Analysis &After, EditOutcome &Outcome);
  const Analysis &unedited(const std::string &Kernel);

  const Analysis &Original;
  Places Unedited;
  Reanalyzer &Again;
  std::set<FaultKey> Reported;
  std::set<FaultKey> ReportedByDefault;
  std::multimap<FaultKey, KnownFault> Known;
  std::map<std::string, Analysis> UneditedByKernel;
  std::map<std::vector<Edit>, EditOutcome> Outcomes;
  std::map<const EditOutcome *, bool> SuitsAllUsers;
};

} // namespace smem::fixes
