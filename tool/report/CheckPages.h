// The pages of docs/checks, which travel inside the binary.
#pragma once

#include "checks/model/Check.h"
#include "checks/model/EmbeddedFile.h"

namespace smem {

llvm::ArrayRef<EmbeddedFile> checkPages();

/// In Markdown.
inline llvm::StringRef pageOf(const CheckInfo &Info) {
  for (const EmbeddedFile &Page : checkPages())
    if (Page.Path == Info.Name.str() + ".md")
      return Page.Contents;
  return Info.Summary;
}

} // namespace smem
