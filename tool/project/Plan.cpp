#include "tool/project/Plan.h"
#include "checks/model/Libraries.h"
#include "tool/project/Tree.h"
#include "tool/support/Messages.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/STLExtras.h"

namespace smem::tool {

using llvm::Expected;

namespace {

class Planner {
public:
  Planner(Project &Sources, Linkage &Links) : Sources(Sources), Links(Links) {}

  Expected<Plan> run(const Inputs &Given) {
    Result.Failures = Given.Failures;
    std::vector<const Unit *> Headers;
    bool HasChecks = Given.Files.empty();
    for (const Input &File : Given.Files) {
      Expected<const Unit &> Planned = Sources.unitFor(File.File);
      if (!Planned)
        return Planned.takeError();
      Listed.insert(File.File);
      HasChecks |= !Planned->Jobs.empty() || !Planned->Problem.empty();
      if (isWorthParsing(*Planned, File))
        (File.IsHeader ? Headers : Mains).push_back(&*Planned);
    }
    if (!HasChecks)
      return llvm::createStringError("no check is enabled; see --list-checks");

    for (const Unit *Main : Mains) {
      if (isFragment(*Main))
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
      place(*Header);
    for (const Unit *Main : Mains)
      if (mayLinkBeyondInputs(*Main)) {
        addUsersOfHelpers(*Main);
        Result.Callers.push_back(Main);
      }
    addVendored(Given.Vendored);
    for (const std::string &File : Given.Callers)
      Result.Callers.push_back(&Sources.unnamedUnitFor(File));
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

  /// Those that are compiled as CUDA.
  std::vector<const Unit *> includersOf(const Unit &Header) {
    std::vector<const Unit *> Includers = Links.includersOf(Header.File);
    std::erase_if(Includers, [&](const Unit *Each) {
      return Each->Jobs.empty() ||
             (kindOf(Each->File) != FileKind::CudaSource && !find(*Each) &&
              !llvm::expectedToOptional(Sources.isBuiltAsCuda(Each->File)).value_or(false));
    });
    return Includers;
  }

  /// A source file that is only ever included is a header by another name.
  bool isFragment(const Unit &Candidate) {
    if (Sources.includes().outlineOf(Candidate.File).HasMain ||
        llvm::cantFail(Sources.isBuiltAsCuda(Candidate.File)))
      return false;
    const std::string Real = realPath(Candidate.File);
    return llvm::any_of(Mains,
                        [&](const Unit *Other) {
                          return Other != &Candidate && Other->Files.contains(Real);
                        }) ||
           !includersOf(Candidate).empty();
  }

  PlannedFile *find(const Unit &Main) {
    const auto Planned = std::ranges::find(Result.Files, &Main, &PlannedFile::Main);
    return Planned == Result.Files.end() ? nullptr : &*Planned;
  }

  /// Has `Other` parsed for the sake of an input, unless it is parsed whole.
  PlannedFile &addFor(const Unit &Other, const Unit &Input) {
    PlannedFile *Planned = find(Other);
    if (!Planned)
      return Result.Files.emplace_back(&Other, std::vector<std::string>(), std::vector{Input.File});
    if (!Planned->OnlyFor.empty())
      Planned->OnlyFor.push_back(Input.File);
    return *Planned;
  }

  /// Each includer may give it other template arguments, macros and launches.
  void place(const Unit &Header) {
    const std::string Real = realPath(Header.File);
    bool IsPlaced = false;
    for (PlannedFile &Each : Result.Files)
      if (Each.Main->Files.contains(Real)) {
        if (!std::exchange(IsPlaced, true))
          Each.Headers.push_back(Header.File);
        addFor(*Each.Main, Header);
      }
    for (const Unit *Includer : includersOf(Header)) {
      if (find(*Includer) || isFragment(*Includer) ||
          (IsPlaced && !Links.mentions(*Includer, "__shared__")))
        continue;
      PlannedFile &Planned = addFor(*Includer, Header);
      if (!std::exchange(IsPlaced, true))
        Planned.Headers.push_back(Header.File);
    }
    if (!IsPlaced)
      Result.Files.push_back({&Header});
  }

  /// The files that use the functions which `Defining` offers, with the names that they use.
  std::vector<std::pair<const Unit *, std::string>> usersOf(const Unit &Defining, bool OnDevice) {
    std::vector<std::string> Offered;
    for (const auto &[Name, Roles] : Links.namesOf(Defining.File))
      if (Roles.IsOffered && (Roles.IsOnDevice || !OnDevice))
        Offered.push_back(Name.str());
    llvm::sort(Offered);
    std::vector<std::pair<const Unit *, std::string>> Found;
    for (const std::string &Name : Offered)
      for (const Unit *User : Links.usersOf({.Name = Name, .File = Defining.File}).Units)
        Found.emplace_back(User, Name);
    return Found;
  }

  /// Whether it may share a function with a CUDA file that is no input.
  bool mayLinkBeyondInputs(const Unit &Member) {
    // A program in one file is the common case, and need not wait for a list of the project.
    if (Sources.includes().outlineOf(Member.File).HasMain && Links.outsideNamesOf(Member).empty())
      return false;
    const auto [Entry, IsNew] =
        PlannedRoots.try_emplace(Sources.includes().projectRootFor(Member.File));
    if (IsNew)
      Entry->second = llvm::all_of(Links.sourcesAround(Member.File), [&](const std::string &File) {
        return kindOf(File) != FileKind::CudaSource || Listed.contains(File) ||
               isLibraryFile(File, Member.File);
      });
    return !Entry->second;
  }

  /// A fault in a device function shows only in the kernels that call it.
  void addUsersOfHelpers(const Unit &Defining) {
    if (!Sources.includes().outlineOf(Defining.File).HasDeviceCode)
      return;
    for (const auto &[User, Name] : usersOf(Defining, /*OnDevice=*/true))
      if (kindOf(User->File) == FileKind::CudaSource && !User->Jobs.empty() &&
          Sources.includes().outlineOf(User->File).HasKernel)
        addFor(*User, Defining);
  }

  /// A library's headers are seen through the project's files that include them.
  void addVendored(llvm::ArrayRef<std::string> Files) {
    std::set<std::string> Folders;
    for (const std::string &File : Files) {
      if (Listed.contains(File))
        continue;
      Folders.insert(homeOf(File));
      if (kindOf(File) != FileKind::CudaSource)
        continue;
      const Unit &Library = Sources.unnamedUnitFor(File);
      if (Library.Jobs.empty() || !Links.mentions(Library, "__shared__"))
        continue;
      std::set<std::string> Entries;
      for (const auto &[User, Name] : usersOf(Library, /*OnDevice=*/false))
        if (homeOf(User->File) != homeOf(File) || kindOf(User->File) != FileKind::CudaSource)
          Entries.insert(Name);
      if (!Entries.empty() && !find(Library))
        Result.Files.push_back({.Main = &Library, .Entries = std::move(Entries)});
    }
    for (const std::string &Folder : Folders)
      printNote(displayPath(Folder) +
                " holds others' code, and is linted only as far as the project "
                "uses it; name the folder to lint all of it");
  }

  Project &Sources;
  Linkage &Links;
  std::vector<const Unit *> Mains;
  llvm::StringSet<> Listed; ///< The inputs.
  llvm::StringMap<bool> PlannedRoots;
  Plan Result;
};

} // namespace

Expected<Plan> planRun(llvm::ArrayRef<std::string> Paths, Project &Sources, Linkage &Links) {
  Expected<Inputs> Given = collectInputs(Paths, Sources, Links);
  if (!Given)
    return Given.takeError();
  return Planner(Sources, Links).run(*Given);
}

} // namespace smem::tool
