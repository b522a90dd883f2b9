// What the preprocessor saw in the user's files and the AST does not show.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

namespace clang {
class PPCallbacks;
class SourceManager;
} // namespace clang

namespace smem {

/// Plain data, so that it can be kept with a precompiled header.
struct PreprocessorFacts {
  /// Bytes of a file that a conditional left out, from its opening to its closing directive.
  struct Skipped {
    std::string File;
    unsigned Begin = 0;
    unsigned End = 0;
  };

  std::set<std::string> UserFiles;          ///< All that are no system headers.
  std::vector<std::string> MissingIncludes; ///< As spelled. Each was taken for an empty file.
  std::vector<std::string> StoodInFor;      ///< Missing too, and served by a header of ours.
  std::vector<Skipped> SkippedText;
};

std::unique_ptr<clang::PPCallbacks> recordFacts(const clang::SourceManager &Sources,
                                                PreprocessorFacts &Facts);

} // namespace smem
