#include "checks/frontend/lowering/LostKernels.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "checks/frontend/lowering/Mentions.h"
#include "checks/frontend/lowering/UnparsedKernels.h"
#include "clang/AST/Decl.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Lex/Preprocessor.h"

namespace smem {
namespace {

class LostKernels {
public:
  LostKernels(std::vector<FoundKernel> &Kernels, ParsedFile &Parsed, Mentions &Shared)
      : Kernels(Kernels), Parsed(Parsed), Shared(Shared) {}

  void searchFile(const std::string &File) {
    for (const KernelText &Text : kernelsInText(Parsed.text().wholeOf(File)))
      if (!isSkipped(Text))
        consider(Text, std::nullopt);
  }

  /// The text after a comment or a conditional that never ends.
  void searchAfter(const ParseError &Unterminated) {
    const Note Cause = noteOf(Unterminated);
    const unsigned Start = Parsed.sources().getFileOffset(Unterminated.Where) + 1;
    std::vector<RawToken> Tokens =
        rawTokens(Parsed.text().contentsOf(Cause.Where.File).substr(Start));
    for (RawToken &Token : Tokens)
      Token.Offset += Start;
    for (const KernelText &Text : kernelsInText({Cause.Where.File, Tokens}))
      consider(Text, Cause);
  }

  /// Its `__global__` may come from a macro of a missing header.
  void consider(const clang::FunctionDecl &Host) {
    const Location Where = locationOf(Parsed.sources(), Host.getLocation());
    if (!Host.isInvalidDecl() || Host.isCXXClassMember() || isKnown(Where, Where))
      return;
    // So may its `__shared__`.
    const TextSpan Text = Parsed.text().spanOf(Host.getSourceRange());
    if (Text.mentions(SharedKeyword) ||
        (!Parsed.facts().MissingIncludes.empty() &&
         (Text.mentions("__syncthreads") ||
          (Text.mentions("threadIdx") && hasUnknownQualifier(Text.Tokens)))))
      Kernels.push_back(
          {.Name = Host.getNameAsString(), .Where = Where, .Error = errorNear(Where)});
  }

private:
  /// Whether a statement starts with three words, and the first is neither a keyword nor a macro.
  bool hasUnknownQualifier(llvm::ArrayRef<RawToken> Tokens) const {
    for (; Tokens.size() > 3; Tokens = Tokens.drop_front()) {
      if (!llvm::is_contained({clang::tok::l_brace, clang::tok::r_brace, clang::tok::semi},
                              Tokens[0].Kind) ||
          !llvm::all_of(Tokens.slice(1, 3), std::mem_fn(&RawToken::isWord)))
        continue;
      const clang::IdentifierInfo &First = *Parsed.preprocessor().getIdentifierInfo(Tokens[1].Text);
      if (First.getTokenID() == clang::tok::identifier && !First.hadMacroDefinition())
        return true;
    }
    return false;
  }

  void consider(const KernelText &Text, const std::optional<Note> &Cause) {
    const auto PlaceOf = [&](const RawToken &Token) {
      return Parsed.text().locationOf(Text.Whole.File, Token);
    };
    if (isKnown(PlaceOf(Text.Whole.Tokens.front()), PlaceOf(Text.Whole.Tokens.back())) ||
        !Shared.in(Text.Whole.Tokens))
      return;
    const Location Where = PlaceOf(*Text.Name);
    Kernels.push_back({.Name = Text.Name->Text.str(),
                       .Where = Where,
                       .Error = Cause ? *Cause : errorNear(Where)});
  }

  bool isKnown(const Location &From, const Location &To) const {
    return llvm::any_of(Kernels, [&](const FoundKernel &Kernel) {
      return From <= Kernel.Where && Kernel.Where <= To;
    });
  }

  bool isSkipped(const KernelText &Text) const {
    return llvm::any_of(Parsed.facts().SkippedText, [&](const PreprocessorFacts::Skipped &Range) {
      return Range.File == Text.Whole.File && Range.Begin <= Text.Name->Offset &&
             Text.Name->Offset < Range.End;
    });
  }

  Note noteOf(const ParseError &Error) const {
    return {locationOf(Parsed.sources(), Error.Where), Error.Message};
  }

  /// The last error up to the line of `Where` in its file, or else the first of all.
  Note errorNear(const Location &Where) const {
    Note Nearest = noteOf(Parsed.errors().front());
    for (const ParseError &Error : Parsed.errors())
      if (const Note Other = noteOf(Error);
          !Error.FromGuess && Other.Where.File == Where.File && Other.Where.Line <= Where.Line)
        Nearest = Other;
    return Nearest;
  }

  std::vector<FoundKernel> &Kernels;
  ParsedFile &Parsed;
  Mentions &Shared;
};

} // namespace

void addLostKernels(std::vector<FoundKernel> &Kernels,
                    llvm::ArrayRef<const clang::FunctionDecl *> HostFunctions, ParsedFile &Parsed,
                    Mentions &Shared) {
  if (Parsed.errors().empty() || Parsed.errors().front().FromGuess)
    return;
  LostKernels Lost(Kernels, Parsed, Shared);
  for (const std::string &File : Parsed.facts().UserFiles)
    Lost.searchFile(File);
  for (const clang::FunctionDecl *Host : HostFunctions)
    Lost.consider(*Host);
  for (const ParseError &Error : Parsed.errors())
    if (Error.Id == clang::diag::err_unterminated_block_comment ||
        Error.Id == clang::diag::err_pp_unterminated_conditional)
      Lost.searchAfter(Error);
}

} // namespace smem
