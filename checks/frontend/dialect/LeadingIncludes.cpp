#include "checks/frontend/dialect/LeadingIncludes.h"
#include "checks/frontend/dialect/RawTokens.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace smem {
namespace {

/// Follows includes by their text alone. A wrong answer costs only time.
class KernelHeaders {
public:
  KernelHeaders(llvm::vfs::FileSystem &Files, const clang::HeaderSearchOptions &Search)
      : Files(Files), Search(Search) {}

  /// `Operand` is what follows `#include` in the file `Includer`.
  bool bringsKernel(llvm::StringRef Operand, llvm::StringRef Includer) {
    const llvm::StringRef Name = Operand.substr(1, Operand.find_first_of("\">", 1) - 1);
    std::vector<llvm::StringRef> Folders;
    if (Operand.starts_with("\""))
      Folders.push_back(llvm::sys::path::parent_path(Includer));
    for (const clang::HeaderSearchOptions::Entry &Entry : Search.UserEntries)
      if (Entry.Group == clang::frontend::Quoted || Entry.Group == clang::frontend::Angled)
        Folders.emplace_back(Entry.Path);
    for (const llvm::StringRef Folder : Folders) {
      llvm::SmallString<256> Path({Folder, "/", Name});
      llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
      if (const auto Status = Files.status(Path); Status && Status->isRegularFile())
        return Seen.insert(Path).second && holdsKernel(Path);
    }
    return false;
  }

private:
  bool holdsKernel(llvm::StringRef Path) {
    const auto Buffer = Files.getBufferForFile(Path);
    if (!Buffer)
      return false;
    const llvm::StringRef Text = (*Buffer)->getBuffer();
    if (Text.contains("__global__"))
      return true;
    constexpr llvm::StringLiteral Include = "#include";
    for (size_t At = Text.find(Include); At != llvm::StringRef::npos;
         At = Text.find(Include, At + 1))
      if (bringsKernel(Text.substr(At + Include.size()).split('\n').first.trim(), Path))
        return true;
    return false;
  }

  llvm::vfs::FileSystem &Files;
  const clang::HeaderSearchOptions &Search;
  llvm::StringSet<> Seen;
};

/// A macro with a body must stay in the file itself, where findings and fixes can point at it.
bool canPrecompile(llvm::ArrayRef<RawToken> Line) {
  constexpr size_t BareDefinition = 3;
  const llvm::StringRef Name = directiveName(Line);
  return Name == "include" || Name == "undef" || Name == "endif" || Name.starts_with("if") ||
         Name.starts_with("el") || (Name == "define" && Line.size() == BareDefinition);
}

} // namespace

LeadingIncludes leadingIncludes(llvm::StringRef File, llvm::vfs::FileSystem &Files,
                                const clang::HeaderSearchOptions &Search) {
  const auto Buffer = Files.getBufferForFile(File);
  if (!Buffer)
    return {};
  const llvm::StringRef Text = (*Buffer)->getBuffer();
  const std::vector<RawToken> Tokens = rawTokens(Text);
  KernelHeaders Headers(Files, Search);
  LeadingIncludes Result;
  std::string Directives;
  int Depth = 0;
  for (llvm::ArrayRef<RawToken> Rest = Tokens; !Rest.empty() && Rest.front().startsDirective();) {
    const llvm::ArrayRef<RawToken> Line = firstLine(Rest);
    Rest = Rest.drop_front(Line.size());
    const llvm::StringRef Name = directiveName(Line);
    if (!canPrecompile(Line) ||
        (Name == "include" && Headers.bringsKernel(Text.substr(Line[1].end()).ltrim(), File)))
      break;
    Directives += Text.slice(Line.front().Offset, Line.back().end());
    Directives += '\n';
    Depth += static_cast<int>(Name.starts_with("if")) - static_cast<int>(Name == "endif");
    if (Depth == 0)
      Result = {Directives, Line.back().end()};
  }
  return Result;
}

} // namespace smem
