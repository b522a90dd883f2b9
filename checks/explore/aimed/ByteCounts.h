// Runs a launch where its count of bytes is tightest, among the cases that the source provides for.
#pragma once

#include "checks/explore/aimed/AimedSearch.h"

namespace smem {

/// A length that is input may be meant to be short, but not shorter than the rows of the array that
/// it is a length in. So if the bytes go by the size of those rows, they have to do for a full one.
void tryFullRows(AimedSearch &Search);

/// Bytes that go by the GPU alone have to do on each one that has room for the kernel.
void tryEachGpu(Trials &Runs, const BlockExpectations &Expected);

} // namespace smem
