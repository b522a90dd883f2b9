// `smem-tidy translate-db`: a database that stock Clang tools accept, from one written for nvcc.
#include "checks/frontend/dialect/EmbeddedHeaders.h"
#include "checks/frontend/dialect/Flags.h"
#include "tool/cli/CommandLine.h"
#include "tool/project/Project.h"
#include "tool/support/Json.h"
#include "tool/support/Messages.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace smem::tool {

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

static bool usesNvcc(const CompileCommand &Command) {
  return llvm::any_of(Command.Words,
                      [](StringRef Word) { return llvm::sys::path::filename(Word) == "nvcc"; });
}

static Expected<std::vector<std::string>> translate(const CompileCommand &Command, Project &Sources,
                                                    const AnalysisOptions &Options,
                                                    StringRef Headers) {
  if (!Command.isCuda() && !usesNvcc(Command))
    return Command.Words;
  // clang-tidy adds a configuration's ExtraArgs by itself.
  Expected<Job> Work = Sources.jobFor(Command, {Options});
  if (!Work)
    return Work.takeError();
  const ParseRequest &Request = Work->Request;
  std::vector<std::string> Words{Command.File.ends_with(".c") ? "clang" : "clang++"};
  if (Command.isCuda())
    llvm::append_range(Words, dialectFlags(Request.Toolkit,
                                           newestTarget(Work->Options.compiledTargets()), Headers));
  else if (!Request.Toolkit.empty())
    llvm::append_values(Words, "-idirafter", toolkitHeaders(Request.Toolkit));
  llvm::append_range(Words, Request.Flags);
  llvm::append_values(Words, "-c", Command.File);
  return Words;
}

Expected<ExitStatus> runTranslateDb(const Arguments &Given) {
  Expected<LintRequest> Request = lintRequestFrom(Given);
  if (!Request)
    return Request.takeError();
  if (Request->Project.Database.empty() || !Given.Options.hasArg(OPT_output) ||
      !Given.Inputs.empty())
    return llvm::createStringError("usage: smem-tidy translate-db -p BUILD -o DIR");
  Expected<CompileDatabase> Database = CompileDatabase::load(Request->Project.Database);
  if (!Database)
    return Database.takeError();
  Expected<std::unique_ptr<Project>> Sources = Project::open(Request->Project);
  if (!Sources)
    return Sources.takeError();
  const std::string Folder =
      absoluteFrom(currentDirectory(), Given.Options.getLastArgValue(OPT_output));
  const std::string Output = Folder + "/compile_commands.json";
  if (llvm::sys::fs::equivalent(Output, Database->path()))
    return llvm::createStringError("'-o' must name another folder, or the database would be lost");

  const std::string Headers = Folder + "/smem-tidy-headers";
  llvm::json::Array Entries;
  for (const CompileCommand &Command : Database->commands()) {
    auto Words = translate(Command, **Sources, Request->Project.Analysis, Headers);
    if (!Words)
      return llvm::createStringError(displayPath(Command.File) + ": " +
                                     llvm::toString(Words.takeError()));
    Entries.push_back(llvm::json::Object{{"directory", asUtf8(Command.Directory)},
                                         {"file", asUtf8(Command.File)},
                                         {"arguments", jsonArray(*Words, asUtf8)}});
  }
  if (Error Failure = writeEmbeddedHeaders(Headers))
    return Failure;
  if (Error Failure = writeFile(Output, jsonText(std::move(Entries))))
    return Failure;
  llvm::errs() << "Wrote " << counted(Database->commands().size(), "command") << " to "
               << displayPath(Output) << '\n';
  return ExitStatus::Clean;
}

} // namespace smem::tool
