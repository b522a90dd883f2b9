// Calls that lowering leaves in a kernel's IR, for facts that the IR would otherwise lose.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace smem {

/// `ptr (ptr, i32 Index)`: the pointer, as it is stored into `Kernel::Carvings[Index]`.
constexpr llvm::StringLiteral CarveMarker = "smem.carve";

/// `void (ptr, i64 Size, i64 Alignment, i1 IsWrite)`: the pieces that follow are one wide access,
/// such as the copy of a `float4`.
constexpr llvm::StringLiteral WideMarker = "smem.wide";

/// Metadata on a site, with the innermost of its places that is in no wrapper of inline PTX.
constexpr llvm::StringLiteral WrapperCallerNote = "smem.caller";

/// NVPTX's number for shared memory.
constexpr unsigned SharedAddressSpace = 3;

/// The synchronisation scope of an atomic that serves one block alone.
constexpr llvm::StringLiteral BlockScope = "block";

} // namespace smem
