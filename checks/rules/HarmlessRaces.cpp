#include "checks/rules/HarmlessRaces.h"
#include "llvm/ADT/STLExtras.h"
#include <bit>

namespace smem {

/// One side is a constant, and the other an open value that need not stay equal to it.
static bool agreeByChance(const PastAccess &Left, const PastAccess &Right,
                          llvm::ArrayRef<Site> Sites) {
  const auto IsOpen = [](const PastAccess &Store) {
    return (Store.ValueBasis & (basis::Input | basis::Guess)) != 0;
  };
  return (Sites[Left.Site].StoresConstant && IsOpen(Right)) ||
         (Sites[Right.Site].StoresConstant && IsOpen(Left));
}

std::optional<Harmless> whyHarmless(const PastAccess &Earlier, const PastAccess &Later,
                                    llvm::ArrayRef<Site> Sites, bool ReachedWriter) {
  if (Earlier.Kind == AccessKind::Atomic || Later.Kind == AccessKind::Atomic)
    return Harmless::No;
  const bool IsKnown = ((Earlier.ValueBasis | Later.ValueBasis) & basis::Sliced) == 0;
  const auto IfAgreeing = [&](Harmless Because) -> std::optional<Harmless> {
    if (!IsKnown)
      return std::nullopt;
    return Earlier.agreesWith(Later) && !agreeByChance(Earlier, Later, Sites) ? Because
                                                                              : Harmless::No;
  };
  if (Earlier.stores() && Later.stores())
    return IfAgreeing(Harmless::SameValue);

  // A store cannot be made before the read that it needs has its value.
  if (Later.stores() && llvm::is_contained(Sites[Later.Site].ExchangedReads, Earlier.Site)) {
    if ((Later.ValueBasis & basis::Sliced) != 0)
      return std::nullopt;
    if (ReachedWriter)
      return Harmless::DependsOnRead;
  }
  // Threads may all store one value, and each then read it back.
  const PastAccess &Read = Earlier.stores() ? Later : Earlier;
  const PastAccess &Store = Earlier.stores() ? Earlier : Later;
  return Read.OwnStore == Store.Site ? IfAgreeing(Harmless::OwnValue) : Harmless::No;
}

LaneExchanges::LaneExchanges(const RunState &State) : State(State) {
  if (llvm::any_of(State.Sites, [](const Site &Place) { return !Place.ExchangedReads.empty(); }))
    Heard.resize(State.Threads.size());
}

void LaneExchanges::add(Agent First, const std::array<uint32_t, WarpSize> &Sources) {
  if (Heard.empty())
    return;
  const llvm::MutableArrayRef<LaneTimes> Warp =
      llvm::MutableArrayRef(Heard).drop_front(First).take_front(WarpSize);
  const llvm::SmallVector<LaneTimes, WarpSize> Before(Warp.begin(), Warp.end());
  for (const auto [Own, Lanes] : llvm::zip(Warp, Sources))
    for (uint32_t Left = Lanes; Left != 0; Left &= Left - 1) {
      const unsigned Source = std::countr_zero(Left);
      std::ranges::transform(Own, Before[Source], Own.begin(), std::ranges::max);
      Own[Source] = State.Order.now(First).When;
    }
}

bool LaneExchanges::hasReached(const PastAccess &Past, Agent Thread) const {
  return !Heard.empty() && State.inSameWarp(Past.Thread, Thread) &&
         Past.When <= Heard[Thread][State.indexInBlock(Past.Thread) % WarpSize];
}

} // namespace smem
