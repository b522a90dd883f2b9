// smem-host-access: host code uses a __shared__ variable.

#include "checks/frontend/declarations/SourceRules.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/AST/Expr.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

std::vector<SourceFinding> checkHostAccess(ParsedFile &Parsed, const SharedCode &Code) {
  std::vector<SourceFinding> SourceFindings;
  for (const SharedCode::Declaration &Declared : Code.Shared) {
    if (!Declared.InHostCode)
      continue;
    const llvm::StringRef Name = Declared.Variable->getName();
    SourceFinding &Found = SourceFindings.emplace_back(findingOn(
        Declared, Check::HostAccess,
        llvm::formatv("'{0}' is declared __shared__ in host function '{1}', but shared memory "
                      "exists only while a block of a kernel runs",
                      Name, Declared.Function->getNameAsString())));
    Found.Reported.Notes.push_back(
        {Found.Reported.Where,
         llvm::formatv(
             "declare '{0}' in the kernel, and let its threads fill it from global memory", Name)});
  }
  for (const SharedCode::Use &Used : Code.Uses) {
    if (!Used.InHostCode)
      continue;
    const llvm::StringRef Name = Used.Variable->getName();
    SourceFinding &Found = SourceFindings.emplace_back(
        findingOn({Used.Variable, Used.Function}, Check::HostAccess,
                  llvm::formatv("host function '{0}' uses __shared__ variable '{1}', which exists "
                                "only while a block runs, and once for each block",
                                Used.Function->getNameAsString(), Name)));
    const Location Declaration = Found.Reported.Where;
    Found.Reported.Where = locationOf(Parsed.sources(), Used.Reference->getLocation());
    Found.Reported.Notes = {
        {Declaration, llvm::formatv("'{0}' is declared here", Name)},
        {Declaration, "to give a kernel a table, declare it __constant__ and fill it with "
                      "cudaMemcpyToSymbol; otherwise pass a pointer to global memory, and copy "
                      "between that and shared memory in the kernel"}};
  }
  return SourceFindings;
}

} // namespace smem
