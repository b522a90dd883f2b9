// Reports as bytes, on their way out of a worker or into the cache.
#pragma once

#include "tool/project/Job.h"

namespace smem::tool {

std::string serialize(const FileReport &Report);

/// Empty if `Bytes` is not what `serialize` wrote.
std::optional<FileReport> deserialize(llvm::StringRef Bytes);

/// Each is equal for two values exactly if they say the same.
std::string serialize(const Job &Work);
std::string serialize(const OutsideUses &Uses);

} // namespace smem::tool
