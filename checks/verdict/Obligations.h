// What has to hold of a kernel, and how far the ledger establishes each part of that.
#pragma once

#include "checks/verdict/Judgements.h"

namespace smem {

enum class Standing : uint8_t {
  Dead,     ///< No launch that was run can reach it.
  Tested,   ///< Runs exercised it, and nothing that they left out bears on it.
  Proved,   ///< For every launch and input.
  Open,     ///< See `Obligations::Covered`.
  Violated, ///< A finding has its witness.
};

struct Obligation {
  size_t Instance = 0;
  SiteId Site = NoSite;
  Property Of = Property::Bounds;
  Standing State = Standing::Dead;
};

struct Obligations {
  std::vector<Obligation> OfSites; ///< Of the code that was run.
  /// Why some of those are open. A gap of code that was not run stands for all that it would owe.
  Coverage Covered;
  /// Proofs that a run showed to be wrong. They are withdrawn, and each is a fault of the tool.
  PropertySet Contradicted;
};

Obligations obligationsOf(const Ledger &Book, llvm::ArrayRef<Judgement> Judgements);

} // namespace smem
