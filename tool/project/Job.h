// One file to analyse, with all that its result depends on but the files it reads.
#pragma once

#include "checks/Analyze.h"

namespace smem::tool {

struct Job {
  ParseRequest Request;
  AnalysisOptions Options;
};

} // namespace smem::tool
