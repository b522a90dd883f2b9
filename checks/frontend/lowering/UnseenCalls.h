// Finds the calls of a kernel that may lead to shared memory which it does not name itself.
#pragma once

#include "checks/frontend/lowering/DefinitionGraph.h"
#include "checks/model/Gap.h"

namespace smem {

class UnseenCalls {
public:
  UnseenCalls(ParsedFile &Parsed, DefinitionGraph &Graph) : Parsed(Parsed), Graph(Graph) {}

  std::vector<Gap> of(const Reach &Kernel);

private:
  bool pointerMayLeadToShared();

  ParsedFile &Parsed;
  DefinitionGraph &Graph;
  std::optional<bool> PointerMayLeadToShared;
};

} // namespace smem
