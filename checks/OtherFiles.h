// What the analysis of one file may ask about the rest of its project.
#pragma once

#include "checks/frontend/dialect/ParseRequest.h"
#include "checks/model/Summary.h"

namespace smem {

class OtherFiles {
public:
  virtual ~OtherFiles() = default;

  /// The calls, launches and opt-ins of something that `Defined.File` defines.
  virtual const OutsideUses &usesOf(const Symbol &Defined) = 0;
  /// The files that may define a function which `Called.File` calls, the likeliest first.
  virtual std::vector<ParseRequest> definersOf(const Symbol &Called) = 0;
};

} // namespace smem
