// Whole files, read and written with errors that name them.
#pragma once

#include "llvm/Support/Error.h"

namespace smem::tool {

/// `What` says what the file is to the user, as in "baseline".
llvm::Expected<std::string> readFile(llvm::StringRef Path, llvm::StringRef What);

/// The file appears whole or not at all, behind the same links and with the same permissions.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents);

inline llvm::StringRef withoutByteOrderMark(llvm::StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  return Text;
}

} // namespace smem::tool
