#include "tool/cli/CommandLine.h"
#include <climits>
#include <malloc.h>

int main(int Count, const char **Words) {
#ifdef __GLIBC__
  // Each simulated run frees megabytes that the next one needs, and fresh pages are slow to get.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
#endif
  return static_cast<int>(smem::tool::runCommandLine({Words + 1, Words + Count}));
}
