// Turns the routes to a kernel into the launches to run it under.
#pragma once

#include "checks/model/Summary.h"

namespace smem {

/// With only the guards and unknowns that bear on its values. Empty if it is never reached.
std::optional<Launch> simplified(Launch Written);

/// The distinct launches, in the order of the routes.
std::vector<Launch> distilLaunches(std::vector<Route> Routes);

} // namespace smem
