#include "checks/frontend/dialect/MissingFlags.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "clang/Lex/Preprocessor.h"

namespace smem {
namespace {

/// Read by include/overrides/assert.h.
constexpr llvm::StringLiteral NoAssertions = "-D__SMEM_TIDY_NO_ASSERTIONS__";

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

} // namespace

std::optional<std::string> findMissingFlag(ParsedFile &Parsed, llvm::ArrayRef<std::string> Flags) {
  if (Parsed.errors().empty())
    return std::nullopt;
  const auto NamesStandard = [](llvm::StringRef Flag) { return Flag.contains("-std="); };
  if (llvm::none_of(Flags, NamesStandard) && looksLikeCxx20(Parsed))
    return "-std=gnu++20";
  if (!llvm::is_contained(Flags, NoAssertions) && hasBrokenAssertion(Parsed))
    return NoAssertions.str();
  return std::nullopt;
}

} // namespace smem
