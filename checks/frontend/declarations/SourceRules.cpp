#include "checks/frontend/declarations/SourceRules.h"
#include "llvm/ADT/STLExtras.h"
#include <set>

namespace smem {

std::vector<SourceFinding> checkSource(ParsedFile &Parsed, CheckSet Enabled) {
  const SharedCode Code = gatherSharedCode(Parsed);
  std::vector<SourceFinding> SourceFindings;
  std::set<std::pair<Location, std::string>> Covered;
  // The likeliest cause comes first: `extern __shared__ float *p` is a faulty declaration too.
  for (const auto Rule : {checkUnbackedPointers, checkHostAccess, checkDeclarations})
    for (SourceFinding &Found : Rule(Parsed, Code))
      if (Covered.emplace(Found.Declarations.front(), Found.Reported.Variable).second &&
          Enabled.contains(Found.Reported.Id))
        SourceFindings.push_back(std::move(Found));
  return SourceFindings;
}

} // namespace smem
