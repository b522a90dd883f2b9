#include "checks/rules/ast/AstRules.h"
#include "llvm/ADT/STLExtras.h"
#include <set>

namespace smem {

std::vector<Lesson> checkAst(ParsedFile &Parsed, CheckSet Enabled) {
  const SharedCode Code = gatherSharedCode(Parsed);
  std::vector<Lesson> Lessons;
  std::set<std::pair<Location, std::string>> Taught;
  // The likeliest cause comes first: `extern __shared__ float *p` is a faulty declaration too.
  for (const auto Rule : {checkUnbackedPointers, checkHostAccess, checkDeclarations})
    for (Lesson &Found : Rule(Parsed, Code))
      if (Taught.emplace(Found.Declarations.front(), Found.Reported.Variable).second &&
          Enabled.contains(Found.Reported.Id))
        Lessons.push_back(std::move(Found));
  return Lessons;
}

} // namespace smem
