// Works out how one file is to be analysed, from the command line, databases and configuration.
#pragma once

#include "tool/flags/CompileDatabase.h"
#include "tool/flags/Toolkit.h"
#include "tool/project/BuildFiles.h"
#include "tool/project/Configuration.h"
#include "tool/project/Includes.h"
#include "tool/project/Job.h"

namespace smem::tool {

/// A file that is parsed as a main file.
struct Unit {
  std::string File;
  std::vector<Job> Jobs;   ///< One for each way that it is built; none if no check is on.
  std::string Problem;     ///< Why it has no jobs, if that is a failure.
  llvm::StringSet<> Files; ///< Itself and the project headers that it may include, by real path.
  bool MayInvolveKernel = false;
};

class Project {
public:
  static llvm::Expected<std::unique_ptr<Project>> open(const ProjectSettings &Settings);

  /// An error is one that stops the run: a broken database or configuration.
  llvm::Expected<const Unit &> unitFor(llvm::StringRef File);

  /// For a file that was not named. Such an error is then only its `Problem`.
  const Unit &unnamedUnitFor(llvm::StringRef File);

  /// Whether a database compiles this very file as CUDA.
  llvm::Expected<bool> isBuiltAsCuda(llvm::StringRef File);

  /// The job for one command, with the command line and the configuration applied.
  llvm::Expected<Job> jobFor(const CompileCommand &Command, const FileConfiguration &Configured);

  IncludeFinder &includes() { return Includes; }

private:
  Project(const ProjectSettings &Settings, ToolkitFinder Toolkits, CompileFlags GivenFlags);

  /// Null if there is none.
  llvm::Expected<const CompileDatabase *> databaseFor(llvm::StringRef File);
  std::vector<BuildMacro> buildMacrosFor(const Unit &Planned, const Job &Work);
  void addJob(Unit &Planned, Job Work, bool FindFolders);

  const ProjectSettings &Settings;
  ToolkitFinder Toolkits;
  CompileFlags GivenFlags;
  Configuration Configurations;
  IncludeFinder Includes;
  BuildFiles Builds;
  llvm::StringMap<std::string> DatabaseByDirectory;
  llvm::StringMap<CompileDatabase> Databases;
  llvm::StringMap<Unit> Units;
  llvm::StringMap<Unit> BrokenUnits;
};

} // namespace smem::tool
