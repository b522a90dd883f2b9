#include "tool/cli/CommandLine.h"
#include "checks/solver/Z3Process.h"
#include "tool/support/Messages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem::tool {

using namespace llvm::opt;

namespace {

enum CommandBit : uint8_t { Lint = 2, Explain = 4, TranslateDb = 8, Map = 16, Verify = 32 };

struct Command {
  llvm::StringLiteral Name;
  CommandBit Bit;
  const char *Usage;
  const char *Purpose;
  llvm::Expected<ExitStatus> (*Run)(const Arguments &);
};

/// The first runs when no other is named.
constexpr Command Commands[] = {
    {"", Lint, "smem-tidy [options] [FILE|DIR ...] [-- nvcc or clang flags]",
     "Finds and fixes shared-memory faults in CUDA source", runLint},
    {"explain", Explain, "smem-tidy explain CHECK", "Shows a check's page", runExplain},
    {"map", Map, "smem-tidy map FILE [--html OUT] [-- nvcc or clang flags]",
     "Draws each kernel's shared memory", runMap},
    {"verify", Verify, "smem-tidy verify [FILE ...] [--export DIR] [-- nvcc flags]",
     "Tries fixes on a GPU; with no file, those of the bundled samples", runVerify},
    {"translate-db", TranslateDb, "smem-tidy translate-db -p BUILD -o DIR [-- more flags]",
     "Rewrites nvcc's compile_commands.json for Clang tools", runTranslateDb},
};

#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#include "tool/Options.inc"
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE

constexpr OptTable::Info OptionRows[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "tool/Options.inc"
#undef OPTION
};

struct OptionTable : GenericOptTable {
  OptionTable() : GenericOptTable(OptionStrTable, OptionPrefixesTable, OptionRows) {}
};

} // namespace

static void printHelp(const OptionTable &Table, const Command &Chosen) {
  Table.printHelp(llvm::outs(), Chosen.Usage, Chosen.Purpose, /*ShowHidden=*/false,
                  /*ShowAllAliases=*/false, Visibility(Chosen.Bit));
  if (Chosen.Bit != Lint)
    return;
  llvm::outs() << "\nCOMMANDS (each has its own --help):\n";
  for (const Command &Other : llvm::drop_begin(Commands))
    llvm::outs() << llvm::formatv("  {0,-14}{1}\n", Other.Name, Other.Purpose);
  llvm::outs() << "\nEXIT STATUS: 0 no findings, 1 findings, 2 the run itself failed\n";
}

static llvm::Error unknownOption(const OptionTable &Table, const Command &Chosen,
                                 llvm::StringRef Typed) {
  std::string Advice = "; see --help";
  std::string Nearest;
  if (Typed.size() > 1 && llvm::StringRef("DIU").contains(Typed[1]))
    Advice = "; compiler flags go after '--'";
  else if (Table.findNearest(Typed, Nearest, Visibility(Chosen.Bit), /*MinimumLength=*/3) <= 2)
    Advice = "; did you mean '" + Nearest + "'?";
  return llvm::createStringError("unknown option '" + Typed + "'" + Advice);
}

static llvm::Expected<const Command *> commandFor(llvm::StringRef FirstWord) {
  std::vector<llvm::StringRef> Names;
  for (const Command &Named : llvm::drop_begin(Commands)) {
    if (Named.Name == FirstWord)
      return &Named;
    Names.push_back(Named.Name);
  }
  const bool IsWord = !FirstWord.empty() && llvm::isAlpha(FirstWord.front()) &&
                      FirstWord.find_first_of("./") == llvm::StringRef::npos;
  const std::string Advice = IsWord ? didYouMean(FirstWord, Names) : "";
  if (!Advice.empty() && !llvm::sys::fs::exists(FirstWord))
    return llvm::createStringError("'" + FirstWord + "' is neither a path nor a command" + Advice);
  return std::begin(Commands);
}

static std::string solverVersion() {
  const std::string Version = Z3Process::get().version();
  return Version.empty() ? Z3Process::get().failure() : "Z3 " + Version;
}

static llvm::Expected<ExitStatus> dispatch(llvm::ArrayRef<const char *> Words) {
  const Command *Chosen = nullptr;
  if (llvm::Error Failure = commandFor(Words.empty() ? "" : Words.front()).moveInto(Chosen))
    return Failure;
  if (Chosen->Bit != Lint)
    Words = Words.drop_front();
  const llvm::ArrayRef<const char *> Ours =
      Words.take_until([](llvm::StringRef Word) { return Word == "--"; });

  const OptionTable Table;
  unsigned MissingAt = 0;
  unsigned MissingCount = 0;
  Arguments Given{Table.ParseArgs(Ours, MissingAt, MissingCount, Visibility(Chosen->Bit))};
  if (MissingCount > 0)
    return llvm::createStringError("option '%s' needs a value", Ours[MissingAt]);
  if (const auto Unknown = Given.Options.filtered(OPT_UNKNOWN); !Unknown.empty())
    return unknownOption(Table, *Chosen, (*Unknown.begin())->getSpelling());
  Given.Inputs = Given.Options.getAllArgValues(OPT_INPUT);
  if (Ours.size() < Words.size())
    Given.CompilerFlags.emplace(Ours.end() + 1, Words.end());

  if (Given.Options.hasArg(OPT_help))
    printHelp(Table, *Chosen);
  else if (Given.Options.hasArg(OPT_version))
    llvm::outs() << "smem-tidy " SMEM_TIDY_VERSION " (LLVM " LLVM_VERSION_STRING ", "
                 << solverVersion() << ")\n";
  else
    return Chosen->Run(Given);
  return ExitStatus::Clean;
}

ExitStatus runCommandLine(llvm::ArrayRef<const char *> Words) {
  llvm::Expected<ExitStatus> Status = dispatch(Words);
  llvm::outs().flush();
  if (!Status) {
    printError(llvm::toString(Status.takeError()));
    return ExitStatus::Failed;
  }
  if (llvm::outs().has_error()) {
    printError("cannot write the report: " + llvm::outs().error().message());
    llvm::outs().clear_error();
    return ExitStatus::Failed;
  }
  return *Status;
}

} // namespace smem::tool
