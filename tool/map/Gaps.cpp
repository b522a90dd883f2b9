// A kernel that was not run, or not to its end, must not look as if it used no more memory.
#include "tool/map/Map.h"
#include "tool/report/Formats.h"

namespace smem::tool {

std::vector<Note> gapsInMap(const FileReport &Report) {
  std::vector<Note> Gaps = coverageNotes(Report);
  for (const KernelReport &Kernel : Report.Kernels)
    if (Kernel.Status == KernelStatus::Skipped)
      for (const Note &Reason : Kernel.Reasons)
        Gaps.push_back({Kernel.Where, "'" + Kernel.Name + "' is not drawn: " + Reason.Message});
  return Gaps;
}

} // namespace smem::tool
