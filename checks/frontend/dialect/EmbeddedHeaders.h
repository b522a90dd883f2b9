// The headers of checks/frontend/dialect/include, which travel inside the binary.
#pragma once

#include "checks/model/EmbeddedFile.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/Support/Error.h"
#include <functional>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace smem {

/// Where Clang sees them. No such folder is on disk.
constexpr llvm::StringLiteral EmbeddedRoot = "/smem-tidy-headers";

/// Searched last. It holds a forwarding header for each name that StandIns.def covers.
constexpr llvm::StringLiteral StandInFolder = "/smem-tidy-headers/absent";

llvm::ArrayRef<EmbeddedFile> embeddedHeaders();

/// Whether an `#include` with this spelling would find a header that is not ours.
using HeaderTest = std::function<bool(llvm::StringRef)>;

/// Serves what lies under `EmbeddedRoot`.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> embeddedFileSystem(bool HasToolkit,
                                                                   HeaderTest IsInstalled);

/// Puts the headers on disk, for a Clang tool that is not ours.
llvm::Error writeEmbeddedHeaders(llvm::StringRef Folder);

} // namespace smem
