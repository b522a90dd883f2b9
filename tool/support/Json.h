// JSON for text that comes from users' files.
#pragma once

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

inline void printJson(llvm::raw_ostream &Stream, const llvm::json::Value &Document) {
  llvm::json::OStream(Stream, /*IndentSize=*/2).value(Document);
  Stream << '\n';
}

} // namespace smem::tool
