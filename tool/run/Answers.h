// Answers what the analysis of one file asks about the others, and remembers what was asked.
#pragma once

#include "tool/project/Linkage.h"

namespace smem::tool {

class Answers : public OtherFiles {
public:
  /// Gives null for a file that cannot be read.
  using Summarizer = llvm::function_ref<const Summary *(const Unit &)>;

  Answers(Linkage &Links, Summarizer SummaryOf, std::string CacheDirectory)
      : Links(Links), SummaryOf(SummaryOf), CacheDirectory(std::move(CacheDirectory)) {}

  const OutsideUses &usesOf(const Symbol &Defined) override;
  std::vector<ParseRequest> definersOf(const Symbol &Called) override;

  std::vector<Question> questions() const;
  bool areAsBefore(llvm::ArrayRef<Question> Earlier);

private:
  std::string digestOfAnswer(const Question &Asked) const;

  Linkage &Links;
  Summarizer SummaryOf;
  std::string CacheDirectory;
  std::map<Symbol, Users> UsersByName; ///< With no mangled name, which the tokens do not show.
  std::map<Symbol, OutsideUses> Uses;
  std::map<Symbol, std::vector<ParseRequest>> Definers;
};

} // namespace smem::tool
