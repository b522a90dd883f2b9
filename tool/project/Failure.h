// A file that could not be linted. The run goes on without it, and exits with 2.
#pragma once

#include <string>

namespace smem::tool {

struct Failure {
  std::string File;
  std::string Message;

  auto operator<=>(const Failure &) const = default;
};

} // namespace smem::tool
