#include "tool/run/OtherUsers.h"
#include "checks/model/Libraries.h"
#include "tool/project/Tree.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include <map>
#include <set>

namespace smem::tool {

/// A run that only prints its fixes waits for no more files than these.
static constexpr size_t MaxUsersForNotes = 2;

/// The files that are compiled as CUDA in the projects of the edited files.
static std::vector<const Unit *> unitsAround(llvm::ArrayRef<Edit> Fix, Project &Sources) {
  std::set<std::string> Files;
  for (const Edit &Change : Fix)
    for (const std::string &File : Sources.includes().projectFilesOf(Change.File))
      Files.insert(File);
  std::vector<const Unit *> Units;
  for (const std::string &File : Files)
    if (kindOf(File) == FileKind::OtherSource
            ? llvm::expectedToOptional(Sources.isBuiltAsCuda(File)).value_or(true)
            : kindOf(File) == FileKind::CudaSource)
      Units.push_back(&Sources.unnamedUnitFor(File));
  return Units;
}

static bool linksTo(const Unit &Other, const Finding &Fault, Linkage &Links) {
  return llvm::any_of(Fault.FixedSymbols, [&](const std::string &Name) {
    const NameRoles Roles = Links.rolesIn(Other, Name);
    return Roles.IsOnDevice && !Roles.HasBody;
  });
}

/// The jobs of other files that read what `Fault`'s fix edits. Withdraws a fix that no job can vet.
static std::vector<const Job *> usersOf(Finding &Fault, Project &Sources, Linkage &Links) {
  std::vector<const Job *> Users;
  for (const Unit *Other : unitsAround(Fault.Fix, Sources)) {
    const bool Includes = llvm::any_of(Fault.Fix, [&](const Edit &Change) {
      return Other->Files.contains(realPath(Change.File));
    });
    if (Includes ? Other->Jobs.empty() || !Other->Problem.empty() : linksTo(*Other, Fault, Links)) {
      Fault.withdrawFix("no automatic fix: '" + displayPath(Other->File) +
                        "' uses the same code, and the edit could not be checked there");
      return {};
    }
    const bool HasConfirmed =
        Other->Jobs.size() == 1 && llvm::is_contained(Fault.ConfirmedIn, realPath(Other->File));
    if (Includes && !HasConfirmed)
      llvm::append_range(Users, llvm::make_pointer_range(Other->Jobs));
  }
  if (Users.size() > MaxUsersForNotes && Users.front()->Options.FixesAreOnlyNotes) {
    Fault.withdrawFix(FixTakesLonger.str());
    Users.clear();
  }
  return Users;
}

void withdrawUnsuitableFixes(std::vector<Finding> &Findings, llvm::ArrayRef<std::string> Inputs,
                             Project &Sources, Linkage &Links, const JobRunner &Workers) {
  std::vector<Job> Jobs;
  std::map<const Job *, size_t> Positions;
  for (Finding &Fault : Findings) {
    if (llvm::any_of(Fault.Fix, [&](const Edit &Change) {
          return llvm::all_of(Inputs, [&](const std::string &Named) {
            return isLibraryFile(Change.File, absoluteFrom(currentDirectory(), Named));
          });
        }))
      Fault.withdrawFix(
          "no automatic fix: this is a library's code; name its folder to have it fixed");
    for (const Job *User : usersOf(Fault, Sources, Links)) {
      const auto [Position, IsNew] = Positions.try_emplace(User, Jobs.size());
      (IsNew ? Jobs.emplace_back(*User) : Jobs[Position->second]).FixesToVet.push_back(Fault);
    }
  }
  const std::vector<std::optional<FileReport>> Reports = Workers.reportsOf(Jobs);
  for (const auto &[Work, Report] : llvm::zip_equal(Jobs, Reports))
    for (const Finding &Refused : Report ? Report->Findings : Work.FixesToVet)
      for (Finding &Fault : Findings)
        if (Fault.Fix == Refused.Fix)
          Fault.withdrawFix("no automatic fix: the edit that suits this file would not suit '" +
                            displayPath(Work.Request.File) + "', which uses the same code");
}

} // namespace smem::tool
