#include "checks/fixes/barriers/Separation.h"
#include "checks/fixes/barriers/Barriers.h"
#include "checks/fixes/source/Syntax.h"

using namespace clang;

namespace smem::fixes {

Gap Stretch::settle(size_t Index) const {
  const std::vector<const Stmt *> All = First.statements();
  while (Index > First.Index && isInert(*All[Index - 1]))
    --Index;
  return First.at(Index);
}

static Stretch after(const Gap &Access, bool IsInner) {
  const std::vector<const Stmt *> All = Access.statements();
  const bool EndsInJump = isa<ReturnStmt, BreakStmt, ContinueStmt>(All.back());
  return {Access.at(Access.Index + 1), All.size() - (EndsInJump ? 1 : 0), IsInner};
}

static Stretch before(const Gap &Access, bool IsInner) {
  return {Access.at(0), Access.Index, IsInner};
}

std::vector<Stretch> stretchesOf(const FixRequest &Request, const Evidence &Race) {
  const std::vector<Gap> From = gapsAlong(Request.pathOf(*Race.First));
  const std::vector<Gap> To = gapsAlong(Request.pathOf(*Race.Second));
  size_t Shared = 0;
  while (Shared < std::min(From.size(), To.size()) && From[Shared].Block == To[Shared].Block)
    ++Shared;
  if (Shared == 0)
    return {};

  std::vector<Stretch> InOnePass;
  const Gap &Low = From[Shared - 1];
  const Gap &High = To[Shared - 1];
  if (Low.Index < High.Index)
    InOnePass.push_back({Low.at(Low.Index + 1), High.Index});

  std::vector<Stretch> InNextPass;
  for (size_t Level = Shared; Level-- > 0;) {
    if (From[Level].owner() && isLoop(*From[Level].owner())) {
      InNextPass.push_back(after(From[Level], false));
      InNextPass.push_back(before(To[Level], false));
    }
  }

  // With a barrier between them already, it must be the next pass that they meet in.
  std::vector<Stretch> All = InOnePass;
  const bool Ordered = holdsBarrier(Low, Scope::Block, Low.Index, High.Index);
  All.insert(Ordered ? All.begin() : All.end(), InNextPass.begin(), InNextPass.end());
  for (size_t Level = Shared; Level < std::max(From.size(), To.size()); ++Level) {
    const auto HasLoop = [&](llvm::ArrayRef<Gap> Levels) {
      return llvm::any_of(Levels.slice(Shared, Level + 1 - Shared),
                          [](const Gap &Inner) { return isLoop(*Inner.owner()); });
    };
    if (Level < From.size())
      All.emplace_back(after(From[Level], true)).IsInOwnLoop = HasLoop(From);
    if (Level < To.size())
      All.emplace_back(before(To[Level], true)).IsInOwnLoop = HasLoop(To);
  }
  std::erase_if(All, [](const Stretch &Gaps) { return Gaps.First.Index > Gaps.Last; });
  return All;
}

bool narrow(Stretch &Gaps, llvm::ArrayRef<Stretch> Others) {
  // A helper's block is the same place, whichever call leads there.
  const auto *Common = llvm::find_if(Others, [&](const Stretch &Other) {
    return Other.First.Block.back() == Gaps.First.Block.back() && Other.First.Index <= Gaps.Last &&
           Gaps.First.Index <= Other.Last;
  });
  if (Common == Others.end())
    return false;
  Gaps.First.Index = std::max(Gaps.First.Index, Common->First.Index);
  Gaps.Last = std::min(Gaps.Last, Common->Last);
  return true;
}

std::vector<Stretch> bestStretches(const FixRequest &Request) {
  // An unrolled kernel has hundreds, and the first few tell as much.
  constexpr size_t MaxRelated = 32;
  std::vector<std::vector<Stretch>> OfRelated;
  for (const Evidence *Race : llvm::ArrayRef(Request.Related).take_front(MaxRelated))
    OfRelated.push_back(stretchesOf(Request, *Race));
  std::multimap<size_t, Stretch, std::greater<>> ByRacesServed;
  for (const Stretch &Whole : stretchesOf(Request, Request.Witness)) {
    Stretch Common = Whole;
    const size_t Served = llvm::count_if(
        OfRelated, [&](llvm::ArrayRef<Stretch> Others) { return narrow(Common, Others); });
    // A place in a further loop may run far more often, so it gains only if some race needs one
    // there.
    const bool IsNeeded =
        !Whole.IsInOwnLoop || llvm::any_of(OfRelated, [&](llvm::ArrayRef<Stretch> Others) {
          return llvm::any_of(Others, [&](const Stretch &Other) {
            return !Other.IsInner && Other.First.Block.back() == Whole.First.Block.back();
          });
        });
    ByRacesServed.emplace(IsNeeded ? Served : 0, Common);
    if (Common.First != Whole.First || Common.Last != Whole.Last)
      ByRacesServed.emplace(0, Whole);
  }
  std::vector<Stretch> Best;
  llvm::append_range(Best, llvm::make_second_range(ByRacesServed));
  return Best;
}

} // namespace smem::fixes
