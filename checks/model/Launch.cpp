#include "checks/model/Launch.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

const Argument *Launch::argumentFor(const ParameterField &Field) const {
  const auto Found = std::ranges::find_if(Arguments, [&](const Argument &Passed) {
    return Passed.Parameter == Field.Parameter && Passed.Offset == Field.Offset;
  });
  return Found == Arguments.end() ? nullptr : &*Found;
}

HostExpr threadsOf(const Launch &Source) {
  HostExpr Threads = HostExpr::constant(1);
  for (const HostValue &Side : Source.Block)
    Threads = HostExpr::binary(HostOp::Multiply, Threads, Side.Value);
  return Threads;
}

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
