// nvcc's options, and what each means to a parse.
#pragma once

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>

namespace smem::tool {

enum class NvccRole : uint8_t {
  Ignored,          ///< Its value, if it stands apart, looks like an input file and is ignored too.
  IgnoredWithValue, ///< Its value may look like a flag.
  List,             ///< Each item of its value gives `Clang`, then the item.
  Joined,           ///< Gives `Clang` joined to its value.
  HostOptions,      ///< `-Xcompiler`.
  Architecture,     ///< `-arch`.
  Code,             ///< `-code`.
  GenerateCode,     ///< `-gencode`, and Clang's options for a target.
  Macro,            ///< Defines `Clang`.
  ResponseFiles,
  Relocatable, ///< `-rdc=true`.
  DeviceC,     ///< `-dc`, which implies the former.
  ForwardsUnknown,
};

struct NvccOption {
  NvccRole Role;
  llvm::StringRef Clang;
  std::optional<llvm::StringRef> Value; ///< If it is part of the same argument.

  bool takesValue() const {
    return Role != NvccRole::Ignored && Role != NvccRole::DeviceC && Role != NvccRole::Macro &&
           Role != NvccRole::ForwardsUnknown;
  }
};

/// Empty for what is not nvcc's own: flags that GCC and Clang share are left to Clang's table.
std::optional<NvccOption> matchNvccOption(llvm::StringRef Argument);

} // namespace smem::tool
