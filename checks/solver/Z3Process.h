// The only code that talks to Z3.
#pragma once

#include "llvm/ADT/StringMap.h"
#include <optional>
#include <string>
#include <sys/types.h>

namespace smem {

/// Z3 is a child process and no library: libLLVM loads a libz3 of its own, which a newer one would
/// clash with, and a child that crashes or hangs can be done without.
class Z3Process {
public:
  /// It is started by the first question.
  static Z3Process &get();
  /// `SMEM_TIDY_Z3`, or else the `z3` beside the tool, or else the one on the path; empty if none.
  static std::string program();

  ~Z3Process() { stop(); }

  struct Reply {
    std::string Text;
    bool IsRepeat = false; ///< The same script was run before.
  };

  /// Runs SMT-LIB commands in a fresh context. Empty once Z3 has failed.
  std::optional<Reply> run(const std::string &Script);
  /// As in `5.1.0`; empty if Z3 has failed.
  std::string version();
  /// Whether it keeps to its limit on work in nonlinear arithmetic, which Z3 4.8 does not.
  bool boundsNonlinearWork();

  /// Why Z3 gives no answers; empty if it has given all that were asked for.
  const std::string &failure() const { return Failure; }
  /// Forgets replies and failures, so that a file's report does not depend on the files before it.
  void beginFile();

private:
  bool start();
  void stop();
  void fail(const llvm::Twine &Cause);
  std::optional<std::string> exchange(llvm::StringRef Script);

  pid_t Child = 0;
  int Socket = -1;
  std::string Failure;
  llvm::StringMap<std::string> Replies;
};

} // namespace smem
