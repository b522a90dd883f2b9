#include "tool/project/Project.h"
#include "tool/flags/Environment.h"
#include "tool/project/Tree.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace smem::tool {

using llvm::Expected;
using llvm::StringRef;

Project::Project(const ProjectSettings &Settings, ToolkitFinder Toolkits, CompileFlags GivenFlags)
    : Settings(Settings), Toolkits(std::move(Toolkits)), GivenFlags(std::move(GivenFlags)),
      Configurations(Settings) {}

/// Paths that were typed start from here, wherever a database's command runs.
static void makePathsAbsolute(std::vector<std::string> &Flags) {
  for (size_t Next = 1; Next < Flags.size(); ++Next) {
    const std::string &Flag = Flags[Next - 1];
    const std::string Path = absoluteFrom(currentDirectory(), Flags[Next]);
    const bool NamesPath = Flag == "-I" || (Flag.starts_with("-i") && !Flag.ends_with('='));
    if (NamesPath && llvm::sys::fs::exists(Path))
      Flags[Next] = Path;
  }
}

Expected<std::unique_ptr<Project>> Project::open(const ProjectSettings &Settings) {
  Expected<ToolkitFinder> Toolkits = ToolkitFinder::create(Settings.CudaPath);
  if (!Toolkits)
    return Toolkits.takeError();
  Expected<CompileFlags> Flags =
      translateFlags(Settings.Flags.value_or(std::vector<std::string>()), currentDirectory());
  if (!Flags)
    return Flags.takeError();
  if (!Flags->Unknown.empty())
    return llvm::createStringError("neither nvcc nor Clang has a flag '" + Flags->Unknown.front() +
                                   "'");
  makePathsAbsolute(Flags->Clang);
  std::unique_ptr<Project> Opened(new Project(Settings, std::move(*Toolkits), std::move(*Flags)));
  if (!Settings.Database.empty())
    if (llvm::Error Failure = Opened->databaseFor("").takeError())
      return Failure;
  return Opened;
}

static std::string searchDatabase(StringRef Directory) {
  for (const StringRef Above : ancestorsOf(Directory))
    if (std::optional<std::string> File = CompileDatabase::fileNear(Above))
      return *File;
  return "";
}

Expected<const CompileDatabase *> Project::databaseFor(StringRef File) {
  StringRef Path = Settings.Database;
  // As with clang-tidy, `--` says that no database is to be looked for.
  if (Path.empty() && !Settings.Flags) {
    const auto [Entry, IsNew] = DatabaseByDirectory.try_emplace(llvm::sys::path::parent_path(File));
    if (IsNew)
      Entry->second = searchDatabase(Entry->first());
    Path = Entry->second;
  }
  if (Path.empty())
    return nullptr;
  if (!Databases.contains(Path)) {
    Expected<CompileDatabase> Loaded = CompileDatabase::load(Path);
    if (!Loaded)
      return Loaded.takeError();
    Databases[Path] = std::move(*Loaded);
  }
  return &Databases[Path];
}

Expected<bool> Project::isBuiltAsCuda(StringRef File) {
  Expected<const CompileDatabase *> Database = databaseFor(File);
  if (!Database)
    return Database.takeError();
  return *Database && !(*Database)->commandsFor(File).empty();
}

Expected<Job> Project::jobFor(const CompileCommand &Command, const FileConfiguration &Configured) {
  CompileFlags Flags;
  if (llvm::Error Failure =
          translateFlags(Configured.FlagsBefore, Command.Directory).moveInto(Flags))
    return Failure;
  std::vector<std::string> Words = Command.Words;
  std::erase_if(Words, [&](const std::string &Word) {
    return llvm::is_contained(Configured.FlagsRemoved, Word);
  });
  Expected<CompileFlags> Own = translateCommand(Words, Command.Directory);
  if (!Own)
    return Own.takeError();
  Expected<CompileFlags> After = translateFlags(Configured.FlagsAfter, Command.Directory);
  if (!After)
    return After.takeError();
  Flags.Compiler = Own->Compiler;
  CompileFlags Prepended;
  CompileFlags Appended;
  if (!llvm::sys::path::filename(Flags.Compiler).starts_with("clang")) {
    if (llvm::Error Failure =
            translateEnvironment("NVCC_PREPEND_FLAGS", Command.Directory).moveInto(Prepended))
      return Failure;
    if (llvm::Error Failure =
            translateEnvironment("NVCC_APPEND_FLAGS", Command.Directory).moveInto(Appended))
      return Failure;
  }
  for (const CompileFlags *More : {&Prepended, &*Own, &Appended, &*After, &GivenFlags})
    Flags.append(*More);
  Job Work{{Command.File, Command.Directory, Flags.Clang, Toolkits.toolkitFor(Flags)},
           Configured.Options};
  if (llvm::is_contained(activeEnvironment().NvidiaPackages, Work.Request.Toolkit))
    for (const std::string &Package : activeEnvironment().NvidiaPackages)
      llvm::append_values(Work.Request.Flags, "-isystem", Package + "/include");
  if (Work.Options.Targets.empty()) {
    Work.Options.Targets = Flags.Targets;
    Work.Options.VirtualTargets = Flags.VirtualTargets;
  }
  return Work;
}

void Project::addJob(Unit &Planned, Job Work, bool FindFolders) {
  const Inclusion Reached = Includes.follow(Work.Request, FindFolders);
  llvm::append_range(Work.Request.Flags, Reached.FoundFlags);
  Planned.Files.insert_range(Reached.Files.keys());
  Planned.MayInvolveKernel |= Reached.MayInvolveKernel;
  const auto Twin = llvm::find_if(
      Planned.Jobs, [&](const Job &Other) { return Other.Request.Flags == Work.Request.Flags; });
  if (Twin == Planned.Jobs.end()) {
    Planned.Jobs.push_back(std::move(Work));
  } else if (Work.Options.Targets.empty()) {
    Twin->Options.Targets = Twin->Options.VirtualTargets = {};
  } else if (!Twin->Options.Targets.empty()) {
    llvm::append_range(Twin->Options.Targets, Work.Options.Targets);
    llvm::append_range(Twin->Options.VirtualTargets, Work.Options.VirtualTargets);
  }
}

/// Only those that the code names, so that another macro's change costs no cached report.
std::vector<BuildMacro> Project::buildMacrosFor(const Unit &Planned, const Job &Work) {
  const StringRef Directory = llvm::sys::path::parent_path(Planned.File);
  // Finding the project's root takes a call of git, which a file with no build file is spared.
  if (llvm::none_of(ancestorsOf(Directory), hasBuildFile))
    return {};
  std::vector<BuildMacro> Macros =
      Builds.macrosFor(Planned.File, Includes.projectRootFor(Planned.File));
  std::erase_if(Macros, [&](const BuildMacro &Macro) {
    const auto Settles = [&](StringRef Flag) { return Flag.split('=').first == Macro.Name; };
    const auto Names = [&](StringRef File) {
      return Includes.outlineOf(File).MacroLikeNames.contains(Macro.Name);
    };
    return llvm::any_of(Work.Request.Flags, Settles) || llvm::none_of(Planned.Files.keys(), Names);
  });
  return Macros;
}

Expected<const Unit &> Project::unitFor(StringRef File) {
  if (const auto Known = Units.find(File); Known != Units.end())
    return Known->second;
  Expected<FileConfiguration> Configured = Configurations.of(File);
  if (!Configured)
    return Configured.takeError();
  Expected<const CompileDatabase *> Database = databaseFor(File);
  if (!Database)
    return Database.takeError();

  std::vector<const CompileCommand *> Commands;
  if (*Database)
    Commands = (*Database)->commandsFor(File);
  const bool IsListed = !Commands.empty();
  const CompileCommand Plain{"", currentDirectory(), {"nvcc"}};
  if (!IsListed) {
    const CompileCommand *Neighbour = *Database ? (*Database)->neighbourOf(File) : nullptr;
    Commands.push_back(Neighbour ? Neighbour : &Plain);
  }

  Unit &Planned = Units[File];
  Planned.File = File;
  for (const CompileCommand *Command : Commands) {
    if (Expected<Job> Work = jobFor({File.str(), Command->Directory, Command->Words}, *Configured))
      addJob(Planned, std::move(*Work), /*FindFolders=*/!IsListed);
    else
      Planned.Problem = llvm::toString(Work.takeError());
  }
  if (Commands.front() == &Plain)
    for (Job &Work : Planned.Jobs)
      Work.Request.BuildMacros = buildMacrosFor(Planned, Work);
  if (!Configured->HasChecks)
    Planned.Jobs.clear();
  return Planned;
}

const Unit &Project::unnamedUnitFor(StringRef File) {
  Expected<const Unit &> Planned = unitFor(File);
  if (Planned)
    return *Planned;
  return BrokenUnits[File] = {File.str(),
                              {},
                              llvm::toString(Planned.takeError()),
                              Includes.follow({File.str()}, /*FindFolders=*/true).Files};
}

} // namespace smem::tool
