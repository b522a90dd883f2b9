// GitLab's Code Quality report.
#include "tool/report/Baseline.h"
#include "tool/support/Json.h"

namespace smem::tool {

using llvm::json::Object;

void writeGitLab(llvm::raw_ostream &Stream, const ReportInput &Input) {
  llvm::json::Array Issues;
  for (const auto &[Fault, Fingerprint] :
       llvm::zip(Input.Result.Report.Findings, fingerprintsOf(Input))) {
    const bool IsMinor = Fault.Possible || !infoOf(Fault.Id).OnByDefault;
    Object Place{{"path", asUtf8(relativeTo(Fault.Where.File, Input.Root))},
                 {"lines", Object{{"begin", Fault.Where.Line}}}};
    Issues.push_back(Object{{"check_name", infoOf(Fault.Id).Name},
                            {"description", asUtf8(messageWithNotes(Fault, Input.Root))},
                            {"fingerprint", Fingerprint},
                            {"severity", IsMinor ? "minor" : "major"},
                            {"location", std::move(Place)}});
  }
  Stream << jsonText(std::move(Issues));
}

} // namespace smem::tool
