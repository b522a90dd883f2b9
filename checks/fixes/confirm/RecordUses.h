// Tells whether an edit may move the members of a structure.
#pragma once

#include "checks/fixes/source/Places.h"

namespace smem::fixes {

/// Whether each structure with an edited member lives only in shared memory and in locals. Anywhere
/// else, its layout may be that of a file, a buffer or code that is compiled apart.
bool areEditedRecordsPrivate(const Places &Edited);

} // namespace smem::fixes
