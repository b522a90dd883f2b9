#include "checks/frontend/dialect/MissingFlags.h"
#include "checks/frontend/dialect/Conditionals.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

namespace smem {
namespace {

/// Read by include/overrides/assert.h.
constexpr llvm::StringLiteral NoAssertions = "-D__SMEM_TIDY_NO_ASSERTIONS__";

/// Which standard headers bring others in differs from one C++ library to the next.
constexpr llvm::StringLiteral CommonHeaders = "-D__SMEM_TIDY_COMMON_HEADERS__";

bool lacksStandardName(const ParseError &Error) {
  const llvm::StringRef Message = Error.Message;
  return (Error.lacksName() && Message.ends_with("in namespace 'std'")) ||
         Message.contains("undefined template 'std::");
}

/// In a file that is only ever built with NDEBUG, an assertion may name what does not exist.
bool hasBrokenAssertion(const ParsedFile &Parsed) {
  clang::Preprocessor &PP = Parsed.preprocessor();
  if (!PP.isMacroDefined("NDEBUG") && !Parsed.facts().MissingIncludes.empty())
    return false;
  for (const ParseError &Error : Parsed.errors())
    for (clang::SourceLocation Where = Error.Where; Where.isMacroID();
         Where = Parsed.sources().getImmediateExpansionRange(Where).getBegin())
      if (PP.getImmediateMacroName(Where) == "assert")
        return true;
  return false;
}

bool looksLikeCxx20(ParsedFile &Parsed) {
  const auto IsNew = [](const RawToken &Token) {
    return llvm::is_contained({"concept", "requires", "consteval", "constinit", "concepts",
                               "bit_cast", "bit_ceil", "has_single_bit", "countr_zero",
                               "remove_cvref_t", "span", "numbers", "ranges"},
                              Token.Text);
  };
  return llvm::any_of(Parsed.facts().UserFiles, [&](const std::string &File) {
    return llvm::any_of(Parsed.text().wholeOf(File).Tokens, IsNew);
  });
}

/// The names that the errors quote, less plain words such as `int`, which any code has.
llvm::StringSet<> namesInErrors(ParsedFile &Parsed) {
  llvm::StringSet<> Names;
  clang::Preprocessor &Lexed = Parsed.preprocessor();
  for (const ParseError &Error : Parsed.errors()) {
    llvm::SmallVector<llvm::StringRef> Parts;
    llvm::StringRef(Error.Message).split(Parts, '\'');
    for (size_t Quoted = 1; Quoted < Parts.size(); Quoted += 2)
      if (clang::isValidAsciiIdentifier(Parts[Quoted]) &&
          !Lexed.getIdentifierInfo(Parts[Quoted])->isKeyword(Lexed.getLangOpts()))
        Names.insert(Parts[Quoted]);
  }
  return Names;
}

} // namespace

WantedMacros findWantedMacros(ParsedFile &Parsed, llvm::ArrayRef<BuildMacro> Offered) {
  if (Offered.empty())
    return {};
  llvm::StringSet<> Wanted = namesInErrors(Parsed);
  const llvm::StringSet<> Quoted = Wanted;
  const bool MetErrorDirective = llvm::any_of(Parsed.errors(), [](const ParseError &Error) {
    return Error.Id == clang::diag::err_pp_hash_error;
  });
  const TextSpan Main = Parsed.text().wholeOf(mainFileOf(Parsed.sources()));
  const Conditionals &All = Parsed.conditionals();
  for (const Branch &Guarded : All.branches()) {
    if ((Guarded.Outer != nullptr && Guarded.Outer->WasSkipped) ||
        All.isForAnotherPlatform(Guarded))
      continue;
    const bool HidesFile = Guarded.WasSkipped && Main.contains(Guarded.Body) &&
                           2 * Guarded.Body.Tokens.size() > Main.Tokens.size() &&
                           !(Guarded.Next || Guarded.Previous);
    const bool MayExplain =
        Guarded.WasSkipped
            ? llvm::any_of(Guarded.Body.Tokens,
                           [&](const RawToken &Token) { return Quoted.contains(Token.Text); })
            : MetErrorDirective && Guarded.Body.mentions("error");
    if (!HidesFile && !MayExplain)
      continue;
    const std::string Macro = All.dependenceOf(Guarded).OpenMacro;
    if (const auto *Given = std::ranges::find(Offered, Macro, &BuildMacro::Name);
        HidesFile && Given != Offered.end())
      return {{*Given}, /*HideTheFile=*/true};
    Wanted.insert(Macro);
  }
  WantedMacros Result;
  llvm::copy_if(Offered, std::back_inserter(Result.Macros),
                [&](const BuildMacro &Each) { return Wanted.contains(Each.Name); });
  return Result;
}

std::optional<std::string> findMissingFlag(ParsedFile &Parsed, llvm::ArrayRef<std::string> Flags) {
  if (Parsed.errors().empty())
    return std::nullopt;
  const auto NamesStandard = [](llvm::StringRef Flag) { return Flag.contains("-std="); };
  if (llvm::none_of(Flags, NamesStandard) && looksLikeCxx20(Parsed))
    return "-std=gnu++20";
  if (!llvm::is_contained(Flags, CommonHeaders) && llvm::any_of(Parsed.errors(), lacksStandardName))
    return CommonHeaders.str();
  if (!llvm::is_contained(Flags, NoAssertions) && hasBrokenAssertion(Parsed))
    return NoAssertions.str();
  return std::nullopt;
}

} // namespace smem
