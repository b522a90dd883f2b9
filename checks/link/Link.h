// Joins the routes of one file to those of others, by substitution.
#pragma once

#include "checks/model/Summary.h"

namespace smem {

/// A binding, a dispatcher and a launcher, with one to spare.
constexpr unsigned MaxOutsideCalls = 3;

using UseFinder = llvm::function_ref<const OutsideUses &(const Symbol &)>;

/// `Inner` as it is reached through `Call`, which is a call of its entry point.
Route composed(const Route &Inner, const Route &Call);

/// The route with the values and guards of its callers in other files. Where those may not be all
/// its callers, the route itself stays, with those callers that pass constants.
std::vector<Route> throughCallers(const Route &Own, UseFinder UsesOf);

/// Adds the opt-ins that other files than the launch's own make for its kernel.
void addStandingOptIns(Route &Way, llvm::ArrayRef<StandingOptIn> OptIns);

} // namespace smem
