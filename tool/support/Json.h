// JSON for text that comes from users' files.
#pragma once

#include "tool/support/Files.h"
#include "tool/support/Paths.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace smem::tool {

/// JSON must be UTF-8, and source text and paths need not be.
inline std::string asUtf8(llvm::StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

template <typename Range, typename Convert>
llvm::json::Array jsonArray(const Range &Items, Convert ToJson) {
  llvm::json::Array Array;
  for (const auto &Item : Items)
    Array.push_back(ToJson(Item));
  return Array;
}

inline std::string jsonText(const llvm::json::Value &Document) {
  return llvm::formatv("{0:2}\n", Document);
}

/// `What` says what the file is to the user, as in "baseline".
template <typename T> llvm::Expected<T> readJson(llvm::StringRef Path, llvm::StringRef What) {
  llvm::Expected<std::string> Text = readFile(Path, What);
  if (!Text)
    return Text.takeError();
  llvm::Expected<T> Parsed = llvm::json::parse<T>(withoutByteOrderMark(*Text), "file");
  if (!Parsed)
    return llvm::createStringError("broken " + What + " '" + displayPath(Path) +
                                   "': " + llvm::toString(Parsed.takeError()));
  return Parsed;
}

} // namespace smem::tool
