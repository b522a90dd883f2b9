// What the tool says about the run itself, on standard error.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/raw_ostream.h"

namespace smem::tool {

/// True on a terminal unless `NO_COLOR` is set, and anywhere if `CLICOLOR_FORCE` is.
bool wantsColor(const llvm::raw_ostream &Stream);

void printError(const llvm::Twine &Message);
void printWarning(const llvm::Twine &Message);
void printNote(const llvm::Twine &Message);

/// "; did you mean 'NAME'?" for the name nearest to `Typed`, or nothing if none is near.
std::string didYouMean(llvm::StringRef Typed, llvm::ArrayRef<llvm::StringRef> Names);

/// Says that no check has this name, and which one may have been meant.
std::string unknownCheck(llvm::StringRef Typed);

/// As in "1 file" and "2 files".
std::string counted(size_t Count, llvm::StringRef Noun);

} // namespace smem::tool
