// Places the markers of model/Markers.h, before promoting locals erases what they record.
#pragma once

#include "checks/frontend/lowering/TypeShapes.h"
#include "checks/model/Kernel.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace smem {

/// Marks each local pointer of `Body` that is assigned once, and each reference to a large object,
/// and describes it in `Carvings`.
void markCarvings(llvm::Function &Body, const clang::FunctionDecl &Source, TypeShapes &Shapes,
                  std::vector<CarvingLocal> &Carvings);

/// Removes the marks on pointers into locals, which keep those locals out of registers.
bool dropLocalCarvings(llvm::Function &Body);

/// Notes the size and alignment of each copy as an assumption, which promotion steps over.
void markWideCopies(llvm::Function &Body);

/// Turns the assumptions that are left into markers.
void finishWideMarkers(llvm::Function &Body);

} // namespace smem
