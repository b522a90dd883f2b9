#include "checks/frontend/dialect/PreprocessorFacts.h"
#include "checks/frontend/dialect/EmbeddedHeaders.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {
namespace {

class FactRecorder : public clang::PPCallbacks {
public:
  FactRecorder(const clang::SourceManager &Sources, PreprocessorFacts &Facts)
      : Sources(Sources), Facts(Facts) {}

  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind, clang::FileID /*Previous*/,
                        clang::SourceLocation /*Where*/) override {
    if (Reason != LexedFileChangeReason::EnterFile || !Sources.getFileEntryRefForID(File))
      return;
    llvm::StringRef Name = Sources.getFileEntryRefForID(File)->getName();
    if (Name.consume_front(StandInFolder))
      Facts.StoodInFor.push_back(Name.drop_front().str());
    else if (!clang::SrcMgr::isSystem(Kind) && !Name.starts_with(EmbeddedRoot))
      Facts.UserFiles.insert(pathOf(File));
  }

  /// A missing include is a fatal error, after which Clang would instantiate nothing.
  bool FileNotFound(llvm::StringRef Name) override {
    if (!llvm::is_contained(Facts.MissingIncludes, Name))
      Facts.MissingIncludes.push_back(Name.str());
    return true;
  }

  void SourceRangeSkipped(clang::SourceRange Range, clang::SourceLocation /*Endif*/) override {
    const auto [File, Begin] = Sources.getDecomposedLoc(Range.getBegin());
    if (!Sources.isInSystemHeader(Range.getBegin()) && Sources.getFileEntryRefForID(File))
      Facts.SkippedText.push_back({pathOf(File), Begin, Sources.getFileOffset(Range.getEnd())});
  }

private:
  std::string pathOf(clang::FileID File) const {
    return absolutePath(Sources.getFileManager(), Sources.getFileEntryRefForID(File)->getName());
  }

  const clang::SourceManager &Sources;
  PreprocessorFacts &Facts;
};

} // namespace

std::unique_ptr<clang::PPCallbacks> recordFacts(const clang::SourceManager &Sources,
                                                PreprocessorFacts &Facts) {
  return std::make_unique<FactRecorder>(Sources, Facts);
}

} // namespace smem
