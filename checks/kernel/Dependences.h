// What a store to shared memory depends on.
#pragma once

#include "checks/kernel/Site.h"

namespace smem {

class KernelCode;

/// Sets `Updates` and `ExchangedReads`. The kernel's sites must all have been found.
void findReadsBehind(Site &Store, const KernelCode &Code);

} // namespace smem
