#include "tool/project/Outline.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/TargetParser/Triple.h"

namespace smem::tool {

using llvm::StringRef;

static const clang::LangOptions &cudaLanguage() {
  static const clang::LangOptions Language = [] {
    clang::LangOptions Options;
    std::vector<std::string> Unused;
    clang::LangOptions::setLangDefaults(Options, clang::Language::CUDA, llvm::Triple(), Unused);
    return Options;
  }();
  return Language;
}

static void noteInclude(StringRef Rest, Outline &Result) {
  Rest = Rest.ltrim(" \t");
  const bool IsQuoted = Rest.consume_front("\"");
  if (IsQuoted || Rest.consume_front("<"))
    Result.Includes.push_back({Rest.take_front(Rest.find_first_of("\">\n")).str(), IsQuoted});
  else
    Result.HasKernelHint = true;
}

static void noteName(StringRef Name, Outline &Result) {
  Result.HasKernel |= Name == "__global__";
  Result.HasShared |= Name == "__shared__";
  Result.HasDeviceCode |= Name == "__device__";
  Result.HasMain |= Name == "main";
  Result.HasKernelHint |= Name == "threadIdx" || Name == "blockIdx" || Name == "__syncthreads" ||
                          Name == "this_thread_block" || Name.starts_with("cudaLaunch");
}

void forEachToken(StringRef Text, llvm::function_ref<void(const clang::Token &, StringRef)> Visit) {
  clang::Lexer Lexer({}, cudaLanguage(), Text.begin(), Text.begin(), Text.end());
  clang::Token Token;
  for (Lexer.LexFromRawLexer(Token); Token.isNot(clang::tok::eof); Lexer.LexFromRawLexer(Token))
    Visit(Token, Token.is(clang::tok::raw_identifier) ? Token.getRawIdentifier() : "");
}

Outline outlineOfText(StringRef Text) {
  Outline Result;
  // Git's test, and as far in as git looks.
  if (Text.take_front(8000).contains('\0')) {
    Result.Problem = "not source text: it is binary, or saved as UTF-16";
    return Result;
  }
  bool AfterHash = false;
  bool InDirective = false;
  forEachToken(Text, [&](const clang::Token &Token, StringRef Name) {
    Result.IsEmpty = false;
    Result.HasKernelHint |= Token.is(clang::tok::lesslessless);
    if (AfterHash && Name == "include")
      noteInclude(Text.drop_front(Name.end() - Text.begin()), Result);
    noteName(Name, Result);
    InDirective = Token.isAtStartOfLine() ? Token.is(clang::tok::hash) : InDirective;
    if (!Name.empty() && (InDirective || llvm::none_of(Name, llvm::isLower)))
      Result.MacroLikeNames.insert(Name);
    AfterHash = Token.is(clang::tok::hash) && Token.isAtStartOfLine();
  });
  return Result;
}

static Outline outlineOfFile(StringRef File) {
  // Opening a pipe would block, and a worker could not read it a second time.
  if (llvm::sys::fs::exists(File) && !llvm::sys::fs::is_regular_file(File))
    return {.Problem = "not a regular file"};
  const auto Buffer = llvm::MemoryBuffer::getFile(File);
  if (!Buffer)
    return {.Problem = Buffer.getError().message()};
  return outlineOfText((*Buffer)->getBuffer());
}

const Outline &Outlines::of(StringRef File) {
  const auto [Entry, IsNew] = Known.try_emplace(File);
  if (IsNew)
    Entry->second = outlineOfFile(File);
  return Entry->second;
}

} // namespace smem::tool
