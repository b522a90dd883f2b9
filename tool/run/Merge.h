// Joins the reports of many files: one finding for each fault, and one status for each kernel.
#pragma once

#include "checks/model/Report.h"

namespace smem::tool {

/// Sorted by place, whatever the order in which the files ended. Drops `Dependencies`.
FileReport mergeReports(std::vector<FileReport> Reports);

} // namespace smem::tool
