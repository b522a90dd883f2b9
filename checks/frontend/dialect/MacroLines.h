// Finds the definition of the macro that is used at a place.
#pragma once

#include "checks/model/Location.h"

namespace smem {

class ParsedFile;

/// One place on each line of the definition; none if no macro of the user's is used there.
std::vector<Location> linesOfMacrosAt(ParsedFile &Parsed, const Location &Where);

} // namespace smem
