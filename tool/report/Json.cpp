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
                                     {"status", nameOf(Kernel.Status)},
                                     {"reason", asUtf8(Kernel.Reason)}});
}

static Object otherKernelToJson(const KernelReport &Kernel) {
  return placed(Kernel.Where, Object{{"name", asUtf8(Kernel.Name)}});
}

static Object failureToJson(const Failure &Failed) {
  return Object{{"file", asUtf8(displayPath(Failed.File))}, {"message", asUtf8(Failed.Message)}};
}

void writeJson(llvm::raw_ostream &Stream, const ReportInput &Input) {
  const FileReport &Report = Input.Result.Report;
  printJson(Stream, Object{{"findings", jsonArray(Report.Findings, findingToJson)},
                           {"kernels", jsonArray(Report.Kernels, kernelToJson)},
                           {"kernels_without_shared_memory",
                            jsonArray(Report.KernelsWithoutSharedMemory, otherKernelToJson)},
                           {"failures", jsonArray(Input.Result.Failures, failureToJson)}});
}

} // namespace smem::tool
