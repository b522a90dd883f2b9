#include "checks/model/Launch.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

void forEachValue(Launch &Source, llvm::function_ref<void(HostExpr &)> Visit) {
  for (HostValue &Side : llvm::concat<HostValue>(Source.Block, Source.Grid))
    Visit(Side.Value);
  if (Source.Cluster)
    for (HostValue &Side : *Source.Cluster)
      Visit(Side.Value);
  Visit(Source.DynamicBytes.Value);
  for (Argument &Passed : Source.Arguments)
    Visit(Passed.Given.Value);
  for (OptIn &Call : Source.OptIns) {
    Visit(Call.Bytes.Value);
    Visit(Call.Happened);
  }
}

} // namespace smem
