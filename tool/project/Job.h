// One file to analyse, with all that its result depends on but the files it reads.
#pragma once

#include "checks/Analyze.h"

namespace smem::tool {

struct Job {
  ParseRequest Request;
  AnalysisOptions Options;
  /// If there are any, the job is only to tell whether the fixes of these suit the file.
  std::vector<Finding> FixesToVet;
  bool OnlySummarizes = false; ///< It only reads what the host code means for other files.
};

} // namespace smem::tool
