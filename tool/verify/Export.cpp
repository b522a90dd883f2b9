#include "tool/verify/Export.h"
#include "tool/edits/Changes.h"
#include "tool/support/Files.h"
#include "tool/support/Paths.h"
#include "tool/verify/Bundled.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <set>

namespace smem::tool {

using llvm::Error;
using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr llvm::StringLiteral ListName = "/programs.tsv";

namespace {
struct Program {
  std::string Name; ///< Of its folder and its row.
  std::string File;
  std::string Target; ///< The oldest GPU that it runs on, as in `sm_90`; empty for any.
};
} // namespace

static Error writeWithFolders(const std::string &Path, StringRef Contents) {
  if (const std::error_code Failure = fs::create_directories(path::parent_path(Path)))
    return llvm::createFileError(path::parent_path(Path), Failure);
  return writeFile(Path, Contents);
}

/// The files of the program itself: those that a machine with nvcc does not have already.
static std::set<std::string> ownFiles(const LintResult &Result) {
  std::vector<std::string> Installed{"/usr/include", "/usr/lib", "/usr/local/include"};
  for (const StringRef File : Result.FilesRead)
    if (StringRef Headers = File; Headers.consume_back("/cuda_runtime.h") && fs::exists(File))
      Installed.push_back(Headers.str());
  std::set<std::string> Own;
  for (const std::string &File : Result.FilesRead)
    if (fs::is_regular_file(File) &&
        llvm::none_of(Installed, [&](StringRef Folder) { return isUnder(File, Folder); }))
      Own.insert(absoluteFrom("/", File));
  return Own;
}

static std::string commonFolder(const std::set<std::string> &Files) {
  StringRef Folder = path::parent_path(*Files.begin());
  while (llvm::any_of(Files, [&](StringRef File) { return !isUnder(File, Folder); }))
    Folder = path::parent_path(Folder);
  return Folder.str();
}

/// nvcc runs in the copy of `Root`. An include folder that was copied is named from there, and any
/// other path is made absolute.
static std::string relocatedFlags(llvm::ArrayRef<std::string> Flags, const std::string &Root) {
  std::string Lines;
  bool IsInclude = false;
  for (StringRef Flag : Flags) {
    StringRef Prefix;
    for (const StringRef Option : {"-I", "-L", "-isystem=", "--include-path="})
      if (Prefix.empty() && Flag != Option && Flag.consume_front(Option))
        Prefix = Option;
    IsInclude = Prefix.empty() ? IsInclude : Prefix != "-L";
    const std::string Path = absoluteFrom(currentDirectory(), Flag);
    Lines += Prefix;
    if (Flag.starts_with("-") || !fs::exists(Path))
      Lines += Flag;
    else if (IsInclude && isUnder(Path, Root))
      Lines += "." + Path.substr(StringRef(Root).rtrim('/').size());
    else
      Lines += Path;
    Lines += '\n';
    IsInclude = llvm::is_contained({"-I", "-isystem", "--include-path", "-include"}, Flag);
  }
  return Lines;
}

/// Returns the program's row in the list.
static llvm::Expected<std::string> exportProgram(const Program &Subject, LintRequest Request,
                                                 const std::string &Folder) {
  Request.Paths = {Subject.File};
  // The fixes are confirmed for the targets of `--arch`, so the runner has to build for those.
  std::vector<std::string> TargetFlags;
  for (const StringRef Target : Request.Project.Analysis.Targets)
    TargetFlags.push_back(llvm::formatv("-gencode=arch=compute_{0},code=[sm_{0},compute_{0}]",
                                        Target.split('_').second));
  if (!Subject.Target.empty() && TargetFlags.empty())
    Request.Project.Analysis.Targets = {Subject.Target};
  llvm::Expected<LintResult> Result = lint(Request);
  if (!Result)
    return Result.takeError();
  if (!Result->Failures.empty())
    return llvm::createStringError("'" + displayPath(Subject.File) + "' could not be linted");

  const Changes Fixes = gatherChanges(Result->Report.Findings, /*ToWrite=*/false);
  std::set<std::string> Files = ownFiles(*Result);
  Files.insert(Subject.File);
  const std::string Root = commonFolder(Files);
  const std::string Home = Folder + "/" + Subject.Name;
  const std::string Before = Home + "/before/";
  const std::string After = Home + "/after/";
  for (const std::string &File : Files) {
    llvm::Expected<std::string> Text = readFile(File, "source file");
    if (!Text)
      return Text.takeError();
    const auto Fixed = Fixes.Files.find(realPath(File));
    const std::string Within = relativeTo(File, Root);
    if (Error Failure = llvm::joinErrors(
            writeWithFolders(Before + Within, *Text),
            writeWithFolders(After + Within,
                             Fixed == Fixes.Files.end() ? *Text : Fixed->second.after())))
      return Failure;
  }
  std::vector<std::string> Flags = Request.Project.Flags.value_or(std::vector<std::string>());
  llvm::append_range(Flags, TargetFlags);
  if (Error Failure = writeFile(Home + "/flags", relocatedFlags(Flags, Root)))
    return Failure;

  std::set<StringRef> Checks;
  for (const Finding *Fault : Fixes.Served)
    Checks.insert(infoOf(Fault->Id).Name);
  return Subject.Name + "\t" + (Checks.empty() ? "-" : llvm::join(Checks, ",")) + "\t" +
         (Subject.Target.empty() ? "-" : Subject.Target) + "\t" + relativeTo(Subject.File, Root) +
         "\n";
}

/// A sample that needs a certain GPU says so in a comment, as in "Needs sm_90."
static llvm::Expected<std::vector<Program>> unpackSamples(const std::string &Folder) {
  std::vector<Program> Samples;
  for (const EmbeddedFile &Sample : bundledSamples()) {
    const std::string Name = path::stem(Sample.Path).str();
    const std::string File = (llvm::Twine(Folder) + "/" + Name + "/before/" + Sample.Path).str();
    if (Error Failure = writeWithFolders(File, Sample.Contents))
      return Failure;
    Samples.push_back({Name, File, Sample.Contents.split("Needs ").second.split('.').first.str()});
  }
  return Samples;
}

static llvm::Expected<std::vector<Program>> namePrograms(llvm::ArrayRef<std::string> Paths) {
  std::vector<Program> Programs;
  for (const std::string &Path : Paths) {
    if (fs::is_directory(Path))
      return llvm::createStringError("'" + Path + "' is a folder; name a program's source file");
    std::string Stem = path::stem(Path).str();
    std::ranges::replace_if(Stem, [](char C) { return !llvm::isAlnum(C) && C != '-'; }, '_');
    std::string Name = Stem;
    for (unsigned Number = 2;
         Name == "run" || std::ranges::count(Programs, Name, &Program::Name) != 0; ++Number)
      Name = Stem + "-" + std::to_string(Number);
    Programs.push_back({Name, absoluteFrom(currentDirectory(), Path)});
  }
  return Programs;
}

Error exportPrograms(LintRequest Request, const std::string &Folder) {
  std::error_code Unreadable;
  const bool IsEmpty = fs::directory_iterator(Folder, Unreadable) == fs::directory_iterator();
  if (!IsEmpty && !fs::exists(Folder + ListName))
    return llvm::createStringError("'" + displayPath(Folder) +
                                   "' holds other files; export to a new or empty folder");
  if (llvm::any_of(Request.Paths, [&](StringRef File) {
        return isUnder(realPath(absoluteFrom(currentDirectory(), File)), realPath(Folder));
      }))
    return llvm::createStringError("cannot export into the folder that holds the program");
  if (Error Failure = writeWithFolders(Folder + ListName.str(), ""))
    return Failure;
  // With flags, even none, no compile database that lies nearby is taken for the program's.
  Request.Project.Flags = Request.Project.Flags.value_or(std::vector<std::string>());

  if (Request.Paths.empty())
    Request.Project.Checks += ",smem-unstated-assumption";
  auto Programs = Request.Paths.empty() ? unpackSamples(Folder) : namePrograms(Request.Paths);
  if (!Programs)
    return Programs.takeError();
  std::string List;
  for (const auto &[Index, Subject] : llvm::enumerate(*Programs)) {
    llvm::errs() << "Fixing " << Subject.Name << " (" << Index + 1 << '/' << Programs->size()
                 << ")\n";
    llvm::Expected<std::string> Row = exportProgram(Subject, Request, Folder);
    if (!Row)
      return Row.takeError();
    List += *Row;
  }
  if (Error Failure = llvm::joinErrors(writeFile(Folder + ListName.str(), List),
                                       writeFile(runnerIn(Folder), bundledRunner()[0].Contents)))
    return Failure;
  return llvm::errorCodeToError(
      fs::setPermissions(runnerIn(Folder), fs::all_read | fs::all_exe | fs::owner_write));
}

} // namespace smem::tool
