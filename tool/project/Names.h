// What a file's tokens say of the functions that it declares, defines and uses, with no parse.
#pragma once

#include "llvm/ADT/StringMap.h"

namespace smem::tool {

/// Of one name, whatever its scope and its overloads.
struct NameRoles {
  bool HasPrototype = false;
  bool HasBody = false;
  bool IsOnDevice = false; ///< One of those is a kernel's or a device function's.
  bool IsOffered = false;  ///< A body is neither `static` nor `inline`.
  unsigned Uses = 0;       ///< In bodies, initializers and macros.
};

using Names = llvm::StringMap<NameRoles>;

/// `Text` is followed by a null byte.
Names namesIn(llvm::StringRef Text);

} // namespace smem::tool
