#include "checks/model/Phrases.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

/// Deeper call chains are cut to the calls nearest the kernel.
static constexpr size_t MaxCallNotes = 3;

std::string asFormula(uint64_t Number, const std::string &Formula) {
  return Formula.empty() || Formula == std::to_string(Number) ? "" : " ('" + Formula + "')";
}

void noteCalls(const CallStack &Stack, std::vector<Note> &Notes) {
  std::vector<Note> Calls;
  const Frame *Callee = nullptr;
  const Location Own = userLocation(Stack);
  for (const Frame &Call : Stack) {
    if (Call.InLibrary || (!Callee && Call.Where != Own))
      continue;
    if (Callee)
      Calls.push_back(
          {Call.Where, Callee->Function.starts_with("operator") || Callee->Function.empty()
                           ? "called from here"
                           : "'" + llvm::StringRef(Callee->Function).split('<').first.str() +
                                 "' is called here"});
    Callee = &Call;
  }
  for (const Note &Call : llvm::ArrayRef(Calls).take_back(MaxCallNotes))
    if (!llvm::is_contained(Notes, Call))
      Notes.push_back(Call);
}

std::string countOf(uint64_t Count, llvm::StringRef Noun) {
  return llvm::formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : "s");
}

} // namespace smem
