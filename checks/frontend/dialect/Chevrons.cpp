#include "checks/frontend/dialect/Chevrons.h"
#include "checks/frontend/dialect/RawTokens.h"
#include "llvm/ADT/ArrayRef.h"

namespace smem {
namespace {

constexpr size_t ChevronLength = 3;

/// A quick look that spares most files the lexer: `Bracket` three times, with space between.
bool hasSplitChevron(llvm::StringRef Text, char Bracket) {
  for (size_t At = Text.find(Bracket); At != llvm::StringRef::npos;
       At = Text.find(Bracket, At + 1)) {
    const llvm::StringRef Second = Text.substr(At + 1).ltrim();
    const llvm::StringRef Third = Second.substr(1).ltrim();
    if (Second.starts_with(Bracket) && Third.starts_with(Bracket) &&
        Third.data() != Text.data() + At + 2)
      return true;
  }
  return false;
}

/// How many of the leading tokens make up exactly three `Bracket`s; zero if they do not.
size_t chevronTokens(llvm::ArrayRef<RawToken> Tokens, char Bracket) {
  size_t Count = 0;
  size_t Length = 0;
  for (; Count < Tokens.size() && Length < ChevronLength; ++Count) {
    if (Tokens[Count].Text.find_first_not_of(Bracket) != llvm::StringRef::npos)
      return 0;
    Length += Tokens[Count].Text.size();
  }
  return Length == ChevronLength ? Count : 0;
}

/// Moves the brackets to the front of the bytes that they and the space between them take up.
void join(std::string &Text, llvm::ArrayRef<RawToken> Chevron) {
  const char Bracket = Chevron.front().Text.front();
  const size_t Begin = Chevron.front().Offset;
  const size_t Length = Chevron.back().end() - Begin;
  std::string Space = Text.substr(Begin, Length);
  std::erase(Space, Bracket);
  Space.resize(Length - ChevronLength, ' ');
  Text.replace(Begin, Length, std::string(ChevronLength, Bracket) + Space);
}

/// The closing chevron is the one that the argument list follows.
llvm::ArrayRef<RawToken> closingChevron(llvm::ArrayRef<RawToken> Tokens) {
  for (; !Tokens.empty() && Tokens.front().Kind != clang::tok::semi; Tokens = Tokens.drop_front()) {
    const size_t Count = chevronTokens(Tokens, '>');
    if (Count != 0 && (Count == Tokens.size() || !Tokens[Count].Text.starts_with(">")))
      return Tokens.take_front(Count);
  }
  return {};
}

} // namespace

std::optional<std::string> joinChevrons(llvm::StringRef Text) {
  if (!hasSplitChevron(Text, '<') && !(Text.contains("<<<") && hasSplitChevron(Text, '>')))
    return std::nullopt;
  const std::vector<RawToken> Tokens = rawTokens(Text);
  std::string Joined = Text.str();
  for (size_t Index = 1; Index < Tokens.size(); ++Index) {
    const llvm::ArrayRef<RawToken> Rest = llvm::ArrayRef(Tokens).drop_front(Index);
    const size_t Count = chevronTokens(Rest, '<');
    if (Count == 0 || Tokens[Index - 1].Text == "operator")
      continue;
    if (const llvm::ArrayRef<RawToken> Closing = closingChevron(Rest); !Closing.empty()) {
      join(Joined, Rest.take_front(Count));
      join(Joined, Closing);
    }
  }
  return Joined == Text ? std::nullopt : std::optional(std::move(Joined));
}

} // namespace smem
