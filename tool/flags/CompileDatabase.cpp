#include "tool/flags/CompileDatabase.h"
#include "tool/support/Json.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

namespace smem::tool {

using llvm::StringRef;
namespace path = llvm::sys::path;

bool CompileCommand::isCuda() const {
  static constexpr llvm::StringLiteral Languages[] = {"cu",     "cuda",  "-xcu",
                                                      "-xcuda", "-x=cu", "--x=cu"};
  return File.ends_with(".cu") ||
         llvm::any_of(Words, [](StringRef Word) { return llvm::is_contained(Languages, Word); });
}

/// LLVM's tokenizers drop every backslash between quotes, where the shell leaves nvcc its `\,`.
static std::vector<std::string> shellWords(StringRef Line) {
  std::string Escaped;
  char Quote = 0;
  for (; !Line.empty(); Line = Line.drop_front()) {
    if (Line.starts_with("\\,") && Quote != 0)
      Escaped += '\\';
    else if (Line.front() == '\\' && Line.size() > 1)
      Escaped += std::exchange(Line, Line.drop_front()).front();
    else if (Line.front() == Quote || (Quote == 0 && StringRef("\"'").contains(Line.front())))
      Quote = Quote == 0 ? Line.front() : '\0';
    Escaped += Line.front();
  }
  llvm::BumpPtrAllocator Arena;
  llvm::StringSaver Saver(Arena);
  llvm::SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine(Escaped, Saver, Words);
  return {Words.begin(), Words.end()};
}

// NOLINTNEXTLINE(misc-use-internal-linkage): llvm::json finds it by its argument.
bool fromJSON(const llvm::json::Value &Entry, CompileCommand &Command, llvm::json::Path Place) {
  llvm::json::ObjectMapper Fields(Entry, Place);
  if (!Fields || !Fields.map("file", Command.File) || !Fields.map("directory", Command.Directory) ||
      !Fields.mapOptional("arguments", Command.Words))
    return false;
  if (!Command.Words.empty())
    return true;
  std::string Line;
  if (!Fields.map("command", Line))
    return false;
  Command.Words = shellWords(Line);
  return true;
}

/// One flag a line, for every file. It becomes one command, from which all files borrow.
static llvm::Expected<std::vector<CompileCommand>> readFlagsFile(StringRef Path) {
  llvm::Expected<std::string> Text = readFile(Path, "compile database");
  if (!Text)
    return Text.takeError();
  CompileCommand Command{Path.str(), ".", {"clang++", "-xcuda"}};
  for (const StringRef Line : llvm::split(withoutByteOrderMark(*Text), '\n'))
    if (!Line.trim().empty())
      Command.Words.push_back(Line.trim().str());
  return std::vector{Command};
}

static std::optional<std::string> fileIn(StringRef Directory) {
  for (const StringRef Name : {"compile_commands.json", "compile_flags.txt"})
    if (std::string File = absoluteFrom(Directory, Name); llvm::sys::fs::exists(File))
      return File;
  return std::nullopt;
}

std::optional<std::string> CompileDatabase::fileNear(StringRef Directory) {
  const std::optional<std::string> File = fileIn(Directory);
  return File ? File : fileIn(absoluteFrom(Directory, "build"));
}

llvm::Expected<CompileDatabase> CompileDatabase::load(StringRef Path) {
  CompileDatabase Database;
  Database.Path = absoluteFrom(currentDirectory(), Path);
  if (llvm::sys::fs::is_directory(Database.Path)) {
    const std::optional<std::string> File = fileNear(Database.Path);
    if (!File)
      return llvm::createStringError(
          "no compile_commands.json in '" + Path +
          "'; CMake writes one given -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
    Database.Path = *File;
  }
  auto Commands = Database.Path.ends_with(".txt")
                      ? readFlagsFile(Database.Path)
                      : readJson<std::vector<CompileCommand>>(Database.Path, "compile database");
  if (!Commands)
    return Commands.takeError();
  Database.Commands = std::move(*Commands);
  for (auto [Index, Command] : llvm::enumerate(Database.Commands)) {
    Command.Directory = absoluteFrom(path::parent_path(Database.Path), Command.Directory);
    Command.File = absoluteFrom(Command.Directory, Command.File);
    if (Command.isCuda())
      Database.CudaCommands[realPath(Command.File)].push_back(Index);
  }
  return Database;
}

std::vector<const CompileCommand *> CompileDatabase::commandsFor(StringRef File) const {
  std::vector<const CompileCommand *> Found;
  for (const size_t Index : CudaCommands.lookup(realPath(File)))
    Found.push_back(&Commands[Index]);
  return Found;
}

const CompileCommand *CompileDatabase::neighbourOf(StringRef File) const {
  if (CudaCommands.empty())
    return nullptr;
  const std::string Real = realPath(File);
  const auto Nearest = llvm::min_element(CudaCommands, [&](const auto &Left, const auto &Right) {
    return isNearer(Real, Left.first(), Right.first());
  });
  return &Commands[Nearest->second.front()];
}

} // namespace smem::tool
