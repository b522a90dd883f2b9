#include "checks/model/Launch.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Hashing.h"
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

void takeUnknowns(Launch &Source, llvm::ArrayRef<Unknown> Table) {
  std::vector<Unknown> Used;
  llvm::DenseMap<unsigned, unsigned> Numbers;
  const auto Renumber = [&](HostExpr &Part) {
    Part = Part.mapUnknowns([&](unsigned Index) {
      const auto [Entry, IsNew] = Numbers.try_emplace(Index, Used.size());
      if (IsNew)
        Used.push_back(Table[Index]);
      return HostExpr::unknown(Entry->second);
    });
  };
  forEachValue(Source, Renumber);
  llvm::for_each(Source.Guards, Renumber);
  Source.Unknowns = std::move(Used);
}

uint64_t hashOfValues(const Launch &Source) {
  const Location Where = userLocation(Source.Site);
  uint64_t Hash = llvm::hash_combine(Source.KernelSymbol, Where.File, Where.Line, Where.Column);
  forEachValue(const_cast<Launch &>(Source),
               [&](const HostExpr &Part) { Hash = llvm::hash_combine(Hash, Part.hash()); });
  return Hash;
}

uint64_t hashWithGuards(const Launch &Source) {
  uint64_t Hash = hashOfValues(Source);
  for (const HostExpr &Guard : Source.Guards)
    Hash = llvm::hash_combine(Hash, Guard.hash());
  return Hash;
}

} // namespace smem
