// The recent accesses to each word of shared memory: those that a later one may race with.
#pragma once

#include "checks/simulator/Events.h"

namespace smem {

/// What is kept of an access.
struct PastAccess {
  Time When = 0;
  TransferId Transfer = 0;
  Agent Thread = 0;
  SiteId Site = NoSite;
  uint16_t Origin = 0;
  uint16_t AddressTaint = 0;
  uint16_t ControlTaint = 0;
  uint8_t Bytes = 0; ///< A mask of the word's bytes.
  uint8_t Occurrence = 0;
  AccessKind Kind = AccessKind::Read;
  Strength Strong = Strength::Plain;
  bool ByWholeWarp : 1 = false;
  bool ReadGarbage : 1 = false;
  /// A read of what its own thread had just stored, like the others, at the site that wrote last.
  bool ReadOwnCopy : 1 = false;

  bool writes() const { return Kind != AccessKind::Read; }
};

/// A few accesses a word are enough: forgetting one can hide a race, but never invents one, and
/// the same fault nearly always shows at a word next to it.
class WordHistory {
public:
  static constexpr unsigned Capacity = 5;

  llvm::MutableArrayRef<PastAccess> entries() { return {Entries.data(), Count}; }
  void erase(unsigned Index) { Entries[Index] = Entries[--Count]; }
  void add(const PastAccess &Latest);

  /// Those that hold the outcome of two unordered writes, which nobody has read yet.
  uint8_t ContestedBytes = 0;
  std::array<SiteId, 4> LastWriters{}; ///< By byte.
  /// The store whose value the present one replaced. Whoever repeats the present value differs
  /// from it.
  PastAccess Replaced;

private:
  uint8_t Count = 0;
  std::array<PastAccess, Capacity> Entries;
};

} // namespace smem
