#include "checks/solver/Z3Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/VersionTuple.h"
#include <csignal>
#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace smem {

static constexpr llvm::StringLiteral EndMark = "end of reply\n";

/// A query that keeps to its limit on work takes about a second at most.
static time_t patienceInSeconds() {
  time_t Seconds = 30;
  llvm::to_integer(llvm::sys::Process::GetEnv("SMEM_TIDY_Z3_TIMEOUT").value_or(""), Seconds);
  return Seconds;
}

Z3Process &Z3Process::get() {
  static Z3Process Only;
  return Only;
}

/// The tool, or the plugin that clang-tidy has loaded.
static std::string ownBinary() {
  Dl_info Loaded{};
  dladdr(reinterpret_cast<void *>(&ownBinary), &Loaded);
  const llvm::StringRef Name(Loaded.dli_fname);
  return Name.ends_with(".so") ? Name.str() : llvm::sys::fs::getMainExecutable(nullptr, nullptr);
}

std::string Z3Process::program() {
  if (const std::optional<std::string> Named = llvm::sys::Process::GetEnv("SMEM_TIDY_Z3"))
    return *Named;
  std::string Beside = (llvm::sys::path::parent_path(ownBinary()) + "/../bin/z3").str();
  if (llvm::sys::fs::can_execute(Beside))
    return Beside;
  const llvm::ErrorOr<std::string> OnPath = llvm::sys::findProgramByName("z3");
  return OnPath ? *OnPath : "";
}

bool Z3Process::start() {
  std::string Program = program();
  // A socket, since a write to a broken pipe would raise a signal in whoever loaded the plugin.
  std::array<int, 2> Ends{};
  if (Program.empty() || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends.data()) != 0) {
    fail(Program.empty() ? "was not found" : "could not be started: " + llvm::sys::StrError());
    return false;
  }
  Socket = Ends[0];
  const timeval Patience{.tv_sec = patienceInSeconds()};
  for (const int Direction : {SO_RCVTIMEO, SO_SNDTIMEO})
    setsockopt(Socket, SOL_SOCKET, Direction, &Patience, sizeof Patience);
  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  posix_spawn_file_actions_adddup2(&Files, Ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&Files, Ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&Files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&Files, STDERR_FILENO + 1);
  std::string ReadsInput = "-in";
  const std::array<char *, 3> Arguments{Program.data(), ReadsInput.data(), nullptr};
  const int Error =
      posix_spawnp(&Child, Program.c_str(), &Files, nullptr, Arguments.data(), environ);
  posix_spawn_file_actions_destroy(&Files);
  close(Ends[1]);
  if (Error != 0) {
    Child = 0;
    fail("could not be started as '" + Program + "': " + llvm::sys::StrError(Error));
  }
  return Error == 0;
}

void Z3Process::stop() {
  if (Socket >= 0)
    close(std::exchange(Socket, -1));
  if (Child == 0)
    return;
  kill(Child, SIGKILL);
  llvm::sys::RetryAfterSignal(-1, waitpid, std::exchange(Child, 0), nullptr, 0);
}

void Z3Process::fail(const llvm::Twine &Cause) {
  Failure = ("Z3 " + Cause).str();
  stop();
}

std::optional<std::string> Z3Process::exchange(llvm::StringRef Script) {
  const auto HasWorked = [&](ssize_t Count) {
    if (Count <= 0)
      fail(Count < 0 && errno == EAGAIN ? "hung and was stopped" : "crashed");
    return Count > 0;
  };
  for (ssize_t Count = 0; !Script.empty(); Script = Script.drop_front(Count)) {
    Count =
        llvm::sys::RetryAfterSignal(-1, send, Socket, Script.data(), Script.size(), MSG_NOSIGNAL);
    if (!HasWorked(Count))
      return std::nullopt;
  }
  std::string Text;
  while (!Text.ends_with(EndMark)) {
    std::array<char, 4096> Buffer;
    const ssize_t Count =
        llvm::sys::RetryAfterSignal(-1, recv, Socket, Buffer.data(), Buffer.size(), 0);
    if (!HasWorked(Count))
      return std::nullopt;
    Text.append(Buffer.data(), Count);
  }
  return Text;
}

std::optional<Z3Process::Reply> Z3Process::run(const std::string &Script) {
  if (!Failure.empty())
    return std::nullopt;
  if (const auto Known = Replies.find(Script); Known != Replies.end())
    return Reply{Known->second, true};
  if (Child == 0 && !start())
    return std::nullopt;
  const std::optional<std::string> Text =
      exchange(Script + "(echo \"" + EndMark.rtrim().str() + "\")(reset)\n");
  if (!Text)
    return std::nullopt;
  return Reply{Replies[Script] = *Text};
}

std::string Z3Process::version() {
  const std::optional<Reply> Said = run("(get-info :version)");
  return Said ? llvm::StringRef(Said->Text).split('"').second.split('"').first.str() : "";
}

bool Z3Process::boundsNonlinearWork() {
  llvm::VersionTuple Own;
  return !Own.tryParse(llvm::StringRef(version()).split(' ').first) &&
         Own >= llvm::VersionTuple(4, 13);
}

void Z3Process::beginFile() {
  Replies.clear();
  Failure.clear();
}

} // namespace smem
