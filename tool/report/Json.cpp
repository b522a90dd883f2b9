// The whole result, for programs.
#include "tool/support/Json.h"
#include "tool/report/Formats.h"
#include "tool/support/Paths.h"

namespace smem::tool {

using llvm::json::Object;

static Object placed(const Location &Where, Object Fields) {
  Fields["file"] = asUtf8(displayPath(Where.File));
  Fields["line"] = Where.Line;
  Fields["column"] = Where.Column;
  return Fields;
}

static Object noteToJson(const Note &Remark) {
  return placed(Remark.Where, Object{{"message", asUtf8(Remark.Message)}});
}

static Object editToJson(const Edit &Change) {
  return Object{{"file", asUtf8(displayPath(Change.File))},
                {"offset", Change.Offset},
                {"length", Change.Length},
                {"text", asUtf8(Change.Text)}};
}

static Object findingToJson(const Finding &Fault) {
  return placed(Fault.Where, Object{{"check", infoOf(Fault.Id).Name},
                                    {"message", asUtf8(Fault.Message)},
                                    {"kernel", asUtf8(Fault.Kernel)},
                                    {"variable", asUtf8(Fault.Variable)},
                                    {"possible", Fault.Possible},
                                    {"notes", jsonArray(Fault.Notes, noteToJson)},
                                    {"fix", jsonArray(Fault.Fix, editToJson)}});
}

static Object kernelToJson(const KernelReport &Kernel) {
  return placed(Kernel.Where, Object{{"name", asUtf8(Kernel.Name)},
                                     {"through", asUtf8(displayPath(Kernel.Through))}});
}

static Object kernelWithStatusToJson(const KernelReport &Kernel) {
  Object Fields = kernelToJson(Kernel);
  Fields["status"] = nameOf(Kernel.Status);
  Fields["reason"] = Kernel.Reasons.empty() ? "" : asUtf8(Kernel.Reasons.front().Message);
  Fields["reasons"] = jsonArray(Kernel.Reasons, noteToJson);
  Fields["block"] = std::array{"guessed", "given", "open"}[llvm::to_underlying(Kernel.Block)];
  Fields["proved"] = jsonArray(namesOf(Kernel.Proved), asUtf8);
  Fields["assumptions"] = jsonArray(Kernel.Assumptions, asUtf8);
  return Fields;
}

static Object failureToJson(const Failure &Failed) {
  return Object{{"file", asUtf8(displayPath(Failed.File))}, {"message", asUtf8(Failed.Message)}};
}

void writeJson(llvm::raw_ostream &Stream, const ReportInput &Input) {
  const FileReport &Report = Input.Result.Report;
  Stream << jsonText(Object{
      {"findings", jsonArray(Report.Findings, findingToJson)},
      {"kernels", jsonArray(Report.Kernels, kernelWithStatusToJson)},
      {"kernels_without_shared_memory", jsonArray(Report.KernelsWithoutSharedMemory, kernelToJson)},
      {"failures", jsonArray(Input.Result.Failures, failureToJson)}});
}

} // namespace smem::tool
