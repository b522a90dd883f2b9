#include "checks/explore/values/Gpus.h"
#include "checks/model/Architecture.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace smem {

static bool passes(const Launch &Source, llvm::ArrayRef<HostExpr> Tests, size_t Gpu) {
  std::vector<int64_t> Values;
  for (const Unknown &Each : Source.Unknowns)
    Values.push_back(Each.ByGpu.empty() ? 0 : Each.ByGpu[Gpu]);
  return llvm::all_of(Tests, [&](const HostExpr &Test) { return Test.holds(Values); });
}

/// By their indices in `allArchitectures`.
static std::vector<size_t> admittedGpus(const Launch &Source, llvm::ArrayRef<HostExpr> Tests,
                                        llvm::ArrayRef<std::string> Targets) {
  std::vector<size_t> Named;
  std::vector<size_t> Later;
  for (const auto [Index, Gpu] : llvm::enumerate(allArchitectures())) {
    if (!passes(Source, Tests, Index))
      continue;
    if (Targets.empty() || llvm::is_contained(llvm::map_range(Targets, findArchitecture), &Gpu))
      Named.push_back(Index);
    if (llvm::any_of(Targets, [&](const std::string &Target) {
          const Architecture *Built = findArchitecture(Target);
          return !Built || (!Target.ends_with('a') && Built < &Gpu);
        }))
      Later.push_back(Index);
  }
  return Named.empty() ? Later : Named;
}

bool narrowToRealGpus(Launch &Source, llvm::ArrayRef<std::string> Targets) {
  const auto IsProperty = [&](unsigned Index) { return !Source.Unknowns[Index].ByGpu.empty(); };
  if (llvm::none_of(llvm::seq<unsigned>(Source.Unknowns.size()), IsProperty))
    return true;
  const auto TestsOnlyDevice = [&](const HostExpr &Guard) {
    return llvm::all_of(Guard.unknowns(), IsProperty);
  };
  const std::vector<size_t> Gpus =
      admittedGpus(Source, llvm::filter_to_vector(Source.Guards, TestsOnlyDevice), Targets);
  if (Gpus.empty())
    return false;
  llvm::erase_if(Source.Guards, TestsOnlyDevice);

  Source.BlockCapacity = HostExpr::unknown(Source.Unknowns.size());
  Unknown &Capacity = Source.Unknowns.emplace_back("the GPU's bytes for one block");
  for (const Architecture &Gpu : allArchitectures())
    Capacity.ByGpu.push_back(static_cast<int64_t>(Gpu.MaxBytesPerBlock));
  Source.RoomiestGpu = &allArchitectures()[*std::ranges::max_element(
      Gpus, {}, [&](size_t Gpu) { return Capacity.ByGpu[Gpu]; })];
  for (Unknown &Property : Source.Unknowns) {
    if (Property.ByGpu.empty())
      continue;
    const std::vector<int64_t> OnAll = std::exchange(Property.ByGpu, {});
    for (const size_t Gpu : Gpus)
      Property.ByGpu.push_back(OnAll[Gpu]);
    Property.Min = std::ranges::min(Property.ByGpu);
    Property.Max = std::ranges::max(Property.ByGpu);
  }

  // What all those GPUs agree on is no guess.
  const auto Settle = [&](HostExpr &Part) {
    Part = Part.mapUnknowns([&](unsigned Index) {
      const Unknown &Range = Source.Unknowns[Index];
      return IsProperty(Index) && Range.Min == Range.Max ? HostExpr::constant(Range.Min)
                                                         : HostExpr::unknown(Index);
    });
  };
  forEachValue(Source, Settle);
  llvm::for_each(Source.Guards, Settle);
  Settle(*Source.BlockCapacity);
  return true;
}

} // namespace smem
