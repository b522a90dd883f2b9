// Hands a file's report to clang-tidy.
#pragma once

#include "checks/model/Report.h"

namespace clang {
class SourceManager;
namespace tidy {
class ClangTidyContext;
} // namespace tidy
} // namespace clang

namespace smem {

/// `Running` names an enabled check, under which to show what clang-tidy would otherwise drop.
void reportToClangTidy(const FileReport &Report, clang::tidy::ClangTidyContext &Context,
                       clang::SourceManager &Sources, llvm::StringRef Running);

} // namespace smem
