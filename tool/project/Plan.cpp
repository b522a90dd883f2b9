#include "tool/project/Plan.h"
#include "tool/project/Tree.h"
#include "tool/support/Messages.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/STLExtras.h"

namespace smem::tool {

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

namespace {

class Planner {
public:
  explicit Planner(Project &Sources) : Sources(Sources) {}

  Expected<Plan> run(const Inputs &Given) {
    Result.Failures = Given.Failures;
    std::vector<const Unit *> Mains;
    std::vector<const Unit *> Headers;
    bool HasChecks = Given.Files.empty();
    for (const Input &File : Given.Files) {
      Expected<const Unit &> Planned = Sources.unitFor(File.File);
      if (!Planned)
        return Planned.takeError();
      HasChecks |= !Planned->Jobs.empty() || !Planned->Problem.empty();
      if (isWorthParsing(*Planned, File))
        (File.IsHeader ? Headers : Mains).push_back(&*Planned);
    }
    if (!HasChecks)
      return llvm::createStringError("no check is enabled; see --list-checks");

    for (const Unit *Main : Mains) {
      if (isFragment(*Main, Mains))
        Headers.push_back(Main);
      else
        Result.Files.push_back({Main});
    }
    // A header comes before those that it includes, which are then linted through it.
    llvm::sort(Headers, [](const Unit *Left, const Unit *Right) {
      return std::pair(Right->Files.size(), Left->File) <
             std::pair(Left->Files.size(), Right->File);
    });
    for (const Unit *Header : Headers)
      if (Error Failure = place(*Header))
        return Failure;
    return std::move(Result);
  }

private:
  bool isWorthParsing(const Unit &Planned, const Input &File) {
    if (!Planned.Problem.empty()) {
      Result.Failures.push_back({File.File, Planned.Problem});
      return false;
    }
    const bool IsEmpty = Sources.includes().outlineOf(File.File).IsEmpty;
    if (File.WasNamed && (IsEmpty || !Planned.MayInvolveKernel))
      printNote(displayPath(File.File) + (IsEmpty ? ": empty" : ": no CUDA device code") +
                ", so nothing to check");
    return !IsEmpty && Planned.MayInvolveKernel && !Planned.Jobs.empty();
  }

  /// A .cu file that is only ever included is a header by another name.
  bool isFragment(const Unit &Candidate, llvm::ArrayRef<const Unit *> Mains) {
    const std::string Real = realPath(Candidate.File);
    const bool IsIncluded = llvm::any_of(Mains, [&](const Unit *Other) {
      return Other != &Candidate && Other->Files.contains(Real);
    });
    return IsIncluded && !Sources.includes().outlineOf(Candidate.File).HasMain &&
           !llvm::cantFail(Sources.isBuiltAsCuda(Candidate.File));
  }

  Error place(const Unit &Header) {
    const std::string Real = realPath(Header.File);
    const auto Includer = llvm::find_if(
        Result.Files, [&](const PlannedFile &Each) { return Each.Main->Files.contains(Real); });
    if (Includer != Result.Files.end()) {
      Includer->Headers.push_back(Header.File);
      return Error::success();
    }
    Expected<const Unit *> Outside = nearestIncluder(Header.File);
    if (!Outside)
      return Outside.takeError();
    Result.Files.push_back(*Outside ? PlannedFile{*Outside, {Header.File}, /*OnlyForHeaders=*/true}
                                    : PlannedFile{&Header});
    return Error::success();
  }

  /// Null if no CUDA source of the project includes it.
  Expected<const Unit *> nearestIncluder(StringRef Header) {
    std::vector<StringRef> Candidates;
    for (const std::string &File : Sources.includes().projectFilesOf(Header))
      if (kindOf(File) == FileKind::CudaSource && File != Header)
        Candidates.emplace_back(File);
    llvm::sort(Candidates,
               [&](StringRef Left, StringRef Right) { return isNearer(Header, Left, Right); });
    const std::string Real = realPath(Header);
    for (const StringRef File : Candidates) {
      Expected<const Unit &> Candidate = Sources.unitFor(File);
      if (!Candidate)
        return Candidate.takeError();
      if (Candidate->Files.contains(Real) && !Candidate->Jobs.empty())
        return &*Candidate;
    }
    return nullptr;
  }

  Project &Sources;
  Plan Result;
};

} // namespace

std::vector<PlannedFile> Plan::shard(size_t Index, size_t Count) const {
  std::vector<PlannedFile> Share;
  for (; Index < Files.size(); Index += Count)
    Share.push_back(Files[Index]);
  return Share;
}

Expected<Plan> planRun(llvm::ArrayRef<std::string> Paths, Project &Sources) {
  Expected<Inputs> Given = collectInputs(Paths, Sources);
  if (!Given)
    return Given.takeError();
  return Planner(Sources).run(*Given);
}

} // namespace smem::tool
