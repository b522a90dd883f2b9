// The nearest .clang-tidy, read by clang-tidy's own library.
#pragma once

#include "tool/project/Settings.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace clang::tidy {
class ClangTidyOptionsProvider;
} // namespace clang::tidy

namespace smem::tool {

struct FileConfiguration {
  AnalysisOptions Options; ///< With the command line applied on top.
  std::vector<std::string> FlagsBefore;
  std::vector<std::string> FlagsAfter;
  std::vector<std::string> FlagsRemoved; ///< From a database's command.
  /// False if the globs left nothing on but `smem-not-analyzed`, and did not ask for that.
  bool HasChecks = true;
};

class Configuration {
public:
  explicit Configuration(const ProjectSettings &Settings);
  ~Configuration();

  llvm::Expected<FileConfiguration> of(llvm::StringRef File);

private:
  const ProjectSettings &Settings;
  std::unique_ptr<clang::tidy::ClangTidyOptionsProvider> Files;
  llvm::StringMap<std::string> Problems; ///< By folder, since each file is parsed only once.
};

} // namespace smem::tool
