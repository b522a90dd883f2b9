#include "checks/kernel/ptx/SpecialRegisters.h"
#include "checks/model/Kernel.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace smem {

llvm::Value *emitSpecialRegister(llvm::IRBuilderBase &Builder, llvm::StringRef Name) {
  Operation Register(Name, /*IsIntrinsic=*/false);
  const llvm::StringRef Last = Register.Words.back();
  const auto Immediate = llvm::StringSwitch<std::optional<uint32_t>>(Last)
                             .Case("x", 0)
                             .Case("y", 1)
                             .Case("z", 2)
                             .Case("lt", LanesBelow)
                             .Case("le", LanesBelow | OwnLane)
                             .Case("eq", OwnLane)
                             .Case("ge", OwnLane | LanesAbove)
                             .Case("gt", LanesAbove)
                             .Default(std::nullopt);
  if (Immediate)
    Register.Words.pop_back();
  const std::string Stem = llvm::join(Register.Words, " ");
  if (Stem == "warpsize" || Stem == "WARP SZ")
    return Builder.getInt64(WarpSize);
  const Mode Variant = llvm::StringSwitch<Mode>(Stem)
                           .Case("tid", Mode::ThreadIndex)
                           .Case("ntid", Mode::BlockShape)
                           .Case("ctaid", Mode::BlockIndex)
                           .Case("nctaid", Mode::GridShape)
                           .Case("clusterid", Mode::ClusterIndex)
                           .Case("nclusterid", Mode::ClusterCount)
                           .Case("cluster ctaid", Mode::IndexInCluster)
                           .Case("cluster nctaid", Mode::ClusterShape)
                           .Case("cluster ctarank", Mode::Rank)
                           .Case("cluster nctarank", Mode::RankCount)
                           .Case("laneid", Mode::Lane)
                           .Case("warpid", Mode::Warp)
                           .Case("lanemask", Mode::LaneMask)
                           .Case("dynamic smem size", Mode::DynamicBytes)
                           .StartsWith("reserved smem offset", Mode::ReservedScratch)
                           .Default(Mode::None);
  return emitEffect(
      Builder,
      {Variant == Mode::None ? Effect::Fetch : Effect::Special, Variant, 0, Immediate.value_or(0)},
      {}, Builder.getInt64Ty());
}

} // namespace smem
