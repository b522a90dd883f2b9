// Runs one thread block, or one cluster of them, on the CPU.
#pragma once

#include "checks/simulator/Events.h"
#include "checks/simulator/Program.h"

namespace smem {

/// Whether a GPU would accept the shapes, and the run's registers fit in memory.
bool canRun(const Program &Code, const ConcreteLaunch &Values);

/// The same program and spec always give the same events.
void simulate(const Program &Code, RunState &State, llvm::ArrayRef<Observer *> Observers);

} // namespace smem
