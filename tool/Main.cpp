#include "tool/cli/CommandLine.h"

int main(int Count, const char **Words) {
  return static_cast<int>(smem::tool::runCommandLine({Words + 1, Words + Count}));
}
