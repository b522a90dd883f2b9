#include "checks/simulator/Ordering.h"
#include "llvm/ADT/Hashing.h"
#include <algorithm>

namespace smem {

static void joinInto(std::vector<Time> &Times, const std::vector<Time> &Other) {
  if (Times.size() < Other.size())
    Times.resize(Other.size());
  std::transform(Other.begin(), Other.end(), Times.begin(), Times.begin(),
                 [](Time Left, Time Right) { return std::max(Left, Right); });
}

void Release::add(Stamp Done) {
  if (Times.size() <= Done.Who)
    Times.resize(Done.Who + 1);
  Times[Done.Who] = std::max(Times[Done.Who], Done.When);
  Sealed.reset();
}

void Release::add(const Clock &Done) {
  if (!Done || Done == LastAdded)
    return;
  joinInto(Times, *Done);
  LastAdded = Done;
  Sealed.reset();
}

const Clock &Release::sealed() {
  if (!Sealed)
    Sealed = std::make_shared<const std::vector<Time>>(Times);
  return Sealed;
}

Ordering::Ordering(unsigned Threads)
    : Threads(Threads), Agents(Threads),
      Known(Threads, std::make_shared<const std::vector<Time>>()) {}

void Ordering::release(Agent Thread, Release &To) {
  To.add(Known[Thread]);
  To.add(close(Thread));
}

const Clock &Ordering::completionsIn(const Clock &Whole) {
  if (LastCompletions.first != Whole) {
    std::vector<Time> Times = Whole ? *Whole : std::vector<Time>();
    std::fill_n(Times.begin(), std::min<size_t>(Threads, Times.size()), 0);
    LastCompletions = {Whole, std::make_shared<const std::vector<Time>>(std::move(Times))};
  }
  return LastCompletions.second;
}

void Ordering::acquire(Agent Thread, Stamp Done) {
  if (Done.When == 0 || precedes(Done, Thread))
    return;
  if (LastStamp.first.Who != Done.Who || LastStamp.first.When != Done.When) {
    Release Alone;
    Alone.add(Done);
    LastStamp = {Done, Alone.sealed()};
  }
  acquire(Thread, LastStamp.second);
}

void Ordering::acquire(Agent Thread, const Clock &From) {
  if (!From || From == Known[Thread])
    return;
  Join &LastJoin =
      RecentJoins[llvm::hash_combine(Known[Thread].get(), From.get()) % RecentJoins.size()];
  if (LastJoin.Own != Known[Thread] || LastJoin.Other != From) {
    std::vector<Time> Times = *Known[Thread];
    joinInto(Times, *From);
    LastJoin = {Known[Thread], From, std::make_shared<const std::vector<Time>>(std::move(Times))};
  }
  Known[Thread] = LastJoin.Joined;
}

} // namespace smem
