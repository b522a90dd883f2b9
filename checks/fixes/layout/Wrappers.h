// Passes a byte count through the function or macro that launches on a caller's behalf.
#pragma once

#include "checks/explore/sizes/NeededSizes.h"
#include "checks/fixes/layout/LaunchSite.h"

namespace smem::fixes {

/// Whether the launch's kernel or its byte count is a parameter of the function that launches. The
/// right count is then known only to the caller.
bool launchesForCaller(const LaunchSite &Site);

/// Mends the count in the witness's call, and adds a parameter for it where there is none.
void addCountInCaller(Plan &Fixes, const FixRequest &Request, const LaunchSite &Site,
                      const std::optional<Footprint> &Touched,
                      llvm::MutableArrayRef<SizeFormula> Needed);

/// Gives a launch macro a parameter for the count, if the macro has no other use.
void addCountInMacro(Plan &Fixes, const LaunchSite &Site, const std::string &Bytes);

} // namespace smem::fixes
