// Workers are forked and never exec: loading LLVM anew would cost more than many an analysis.
#include "tool/run/Workers.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include <csignal>
#include <cstring>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace smem::tool {

namespace {

/// How a worker exits, and so what the bytes that it wrote mean. No library exits with these.
enum WorkerExit : uint8_t { WroteResult = 80, WroteError, OutOfMemory };

struct Worker {
  size_t Index;
  pid_t Process;
  int Output;
  std::string Bytes;
};

} // namespace

/// A worker that is blocked uses no CPU time. It is stopped after this many times its CPU limit,
/// which leaves room for a machine under load.
constexpr unsigned WallClockFactor = 10;

static void lowerLimit(int Resource, rlim_t Value) {
  rlimit Limit{};
  getrlimit(Resource, &Limit);
  Limit.rlim_cur = std::min(Limit.rlim_cur, Value);
  setrlimit(Resource, &Limit);
}

[[noreturn]] static void work(size_t Index, int Output, const WorkerLimits &Limits, Task Run) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  lowerLimit(RLIMIT_CPU, Limits.CpuSeconds);
  lowerLimit(RLIMIT_DATA, Limits.MemoryBytes);
  llvm::sys::Process::PreventCoreFiles();
  alarm(Limits.CpuSeconds * WallClockFactor);
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { _exit(OutOfMemory); });
  std::set_new_handler([] { _exit(OutOfMemory); });

  llvm::Expected<std::string> Result = Run(Index);
  const WorkerExit Exit = Result ? WroteResult : WroteError;
  llvm::raw_fd_ostream(Output, /*shouldClose=*/true)
      << (Result ? *Result : llvm::toString(Result.takeError()));
  _exit(Exit);
}

static llvm::Expected<Worker> start(size_t Index, const WorkerLimits &Limits, Task Run) {
  const auto Failure = [] {
    return llvm::createStringError("cannot start a worker: " + llvm::sys::StrError());
  };
  int Pipe[2];
  if (pipe(Pipe) != 0)
    return Failure();
  const pid_t Process = fork();
  if (Process == 0) {
    close(Pipe[0]);
    work(Index, Pipe[1], Limits, Run);
  }
  close(Pipe[1]);
  if (Process < 0) {
    close(Pipe[0]);
    return Failure();
  }
  return Worker{Index, Process, Pipe[0]};
}

static llvm::Expected<std::string> finish(Worker &Ended, const WorkerLimits &Limits) {
  close(Ended.Output);
  int Status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, Ended.Process, &Status, 0);
  if (WIFSIGNALED(Status)) {
    if (WTERMSIG(Status) == SIGXCPU || WTERMSIG(Status) == SIGALRM)
      return llvm::createStringError("the analysis hung and was stopped (--timeout=%u)",
                                     Limits.CpuSeconds);
    return llvm::createStringError("the analysis crashed (%s)", strsignal(WTERMSIG(Status)));
  }
  switch (WEXITSTATUS(Status)) {
  case WroteResult:
    return std::move(Ended.Bytes);
  case WroteError:
    return llvm::createStringError(Ended.Bytes);
  case OutOfMemory:
    return llvm::createStringError("the analysis ran out of memory");
  default:
    return llvm::createStringError("the analysis crashed (exit status %d)", WEXITSTATUS(Status));
  }
}

/// Takes what the worker has written so far. False once it has closed its end.
static bool receive(Worker &Running) {
  std::array<char, 1 << 16> Buffer;
  const size_t Size =
      llvm::expectedToOptional(llvm::sys::fs::readNativeFile(Running.Output, Buffer)).value_or(0);
  Running.Bytes.append(Buffer.data(), Size);
  return Size > 0;
}

static void awaitAny(std::vector<Worker> &Running, const WorkerLimits &Limits, TaskDone Done) {
  std::vector<pollfd> Outputs;
  Outputs.reserve(Running.size());
  for (const Worker &Each : Running)
    Outputs.push_back({Each.Output, POLLIN, 0});
  poll(Outputs.data(), Outputs.size(), /*timeout=*/-1);
  for (size_t Slot = Running.size(); Slot-- > 0;)
    if (Outputs[Slot].revents != 0 && !receive(Running[Slot])) {
      Done(Running[Slot].Index, finish(Running[Slot], Limits));
      Running.erase(Running.begin() + Slot);
    }
}

void runInWorkers(size_t Count, const WorkerLimits &Limits, Task Run, TaskDone Done) {
  // Were it inherited as ignored, the workers' exit statuses would be lost.
  std::signal(SIGCHLD, SIG_DFL);
  llvm::outs().flush(); // Or a worker that dies through exit() would print it again.
  std::vector<Worker> Running;
  for (size_t Index = 0; Index < Count; ++Index) {
    while (Running.size() >= Limits.Processes)
      awaitAny(Running, Limits, Done);
    if (Limits.InProcess)
      Done(Index, Run(Index));
    else if (llvm::Expected<Worker> Started = start(Index, Limits, Run))
      Running.push_back(std::move(*Started));
    else
      Done(Index, Started.takeError());
  }
  while (!Running.empty())
    awaitAny(Running, Limits, Done);
}

} // namespace smem::tool
