// The GPU samples and the runner, compiled into the tool.
#pragma once

#include "checks/model/EmbeddedFile.h"
#include "llvm/ADT/ArrayRef.h"

namespace smem {

llvm::ArrayRef<EmbeddedFile> bundledSamples();
llvm::ArrayRef<EmbeddedFile> bundledRunner();

} // namespace smem
