// A constant that other code may have replaced is forgotten. With -DKEPT that code is absent.
// RUN: %check %s -- -I %S/Inputs -DKEPT
// RUN: %silent %s -- -I %S/Inputs
#include "kernels.cuh"
#include <cstdio>

#ifdef KEPT
#define CHANGE(...)
#else
#define CHANGE(...) __VA_ARGS__
#endif

struct Settings {
  int verbose;
  int bytes;
};
struct Parser {
  void add(int *option);
  void parse();
};
void load(Settings &settings);
void show(const Settings &settings);
void fill(int **options);

STAGING_KERNEL(scanned)
void byPointer(float *out) {
  Settings settings{0, Bytes};
  std::scanf("%d", &settings.verbose);
  CHANGE(std::scanf("%d", &settings.bytes));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'scanned' is launched with 49156 bytes
  scanned<<<1, 32, settings.bytes>>>(out);
}

STAGING_KERNEL(loaded)
void byReference(float *out) {
  Settings settings{0, Bytes};
  show(settings);
  CHANGE(load(settings));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'loaded' is launched with 49156 bytes
  loaded<<<1, 32, settings.bytes>>>(out);
}

STAGING_KERNEL(reached)
void byPointerToPointer(float *out) {
  int bytes = Bytes;
  int *options[] = {&bytes};
  CHANGE(fill(options));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'reached' is launched with 49156 bytes
  reached<<<1, 32, bytes>>>(out);
}

STAGING_KERNEL(parsed)
void byKeptPointer(float *out, Parser &parser) {
  int bytes;
  parser.add(&bytes);
  bytes = Bytes;
  CHANGE(parser.parse());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'parsed' is launched with 49156 bytes
  parsed<<<1, 32, bytes>>>(out);
}

STAGING_KERNEL(shrunk)
void byLoop(float *out, int turns) {
  int bytes = Bytes;
  bool isLate = false;
  for (int turn = 0; turn < 1000 + turns; ++turn) {
    CHANGE(if (isLate) bytes = 4);
    isLate = turn > 500;
  }
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'shrunk' is launched with 49156 bytes
  shrunk<<<1, 32, bytes>>>(out);
}

STAGING_KERNEL(indexed)
void byIndex(float *out, int which) {
  int sizes[] = {Bytes, Bytes};
  CHANGE(sizes[which] = 4);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'indexed' is launched with 49156 bytes
  indexed<<<1, 32, sizes[0]>>>(out);
}

static int configured = Bytes;
CHANGE(void configure(int bytes) { configured = bytes; })
STAGING_KERNEL(global)
void byGlobal(float *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'global' is launched with 49156 bytes
  global<<<1, 32, configured>>>(out);
}
