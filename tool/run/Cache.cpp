// An entry is a digest and a report. The digest covers the report and the contents of all its
// dependencies, so one comparison notices a changed header and a damaged entry alike.
#include "tool/run/Cache.h"
#include "checks/solver/Z3Process.h"
#include "tool/run/Serialization.h"
#include "tool/support/Files.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"
#include <ctime>
#include <sys/stat.h>

namespace smem::tool {

using llvm::StringRef;
namespace fs = llvm::sys::fs;

/// Room for some forty precompiled headers. Scanning the folder at most twice a minute keeps the
/// cost of pruning out of the edit loop.
static constexpr llvm::StringLiteral DefaultPolicy =
    "cache_size_bytes=2g:prune_interval=30s:prune_after=720h";

std::string digestOf(StringRef Bytes) {
  const llvm::XXH128_hash_t Hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(Bytes));
  return llvm::formatv("{0:x-16}{1:x-16}", Hash.high64, Hash.low64);
}

static std::string stateOf(const std::string &Path) {
  fs::file_status Status;
  if (fs::status(Path, Status))
    return "absent";
  if (!fs::is_regular_file(Status))
    return "present";
  const auto Buffer =
      llvm::MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return Buffer ? digestOf((*Buffer)->getBuffer()) : "unreadable";
}

/// Reading all of Z3, or starting it, would cost more than a run from the cache.
static std::string solverState() {
  fs::file_status Status;
  std::string Program = Z3Process::program();
  if (fs::status(Program, Status))
    return Program;
  return llvm::formatv("{0} {1} {2} {3}", Program, Status.getSize(), Status.getUniqueID().getFile(),
                       Status.getLastModificationTime().time_since_epoch().count());
}

static std::string entryDigest(const FileReport &Report, StringRef Bytes) {
  std::string States = digestOf(Bytes);
  for (const std::string &File : Report.Dependencies)
    States += stateOf(File);
  return digestOf(States);
}

/// The clock that file systems stamp files with.
static timespec fileClock() {
  timespec Now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &Now);
  return Now;
}

/// For a file that is not there, whether its folder changed: it may just have been deleted.
static bool changedSince(const std::string &Path, timespec Start) {
  struct stat Status{};
  if (stat(Path.c_str(), &Status) != 0 &&
      stat(llvm::sys::path::parent_path(Path).str().c_str(), &Status) != 0)
    return false;
  // Some file systems keep whole seconds, or even pairs of them.
  if (Status.st_ctim.tv_nsec == 0)
    Status.st_ctim.tv_sec += 2;
  return std::tie(Status.st_ctim.tv_sec, Status.st_ctim.tv_nsec) >=
         std::tie(Start.tv_sec, Start.tv_nsec);
}

llvm::Expected<Cache> Cache::forUser() {
  const auto Variable = [](StringRef Name) {
    return llvm::sys::Process::GetEnv(Name).value_or("");
  };
  llvm::Expected<llvm::CachePruningPolicy> Policy = llvm::parseCachePruningPolicy(
      (DefaultPolicy + ":" + Variable("SMEM_TIDY_CACHE_POLICY")).str());
  if (!Policy)
    return llvm::createStringError("bad SMEM_TIDY_CACHE_POLICY: " +
                                   llvm::toString(Policy.takeError()));
  llvm::SmallString<128> Directory;
  if (llvm::sys::path::cache_directory(Directory) && llvm::sys::path::is_absolute(Directory))
    llvm::sys::path::append(Directory, "smem-tidy");
  else if (llvm::sys::path::home_directory(Directory))
    llvm::sys::path::append(Directory, ".cache", "smem-tidy");
  // The binary holds the checks and the built-in headers, and these variables add include folders.
  const std::string Version = llvm::join_items(
      '\n', stateOf(fs::getMainExecutable(nullptr, nullptr)), clang::getClangFullVersion(),
      solverState(), Variable("CPATH"), Variable("CPLUS_INCLUDE_PATH"));
  return Cache(std::string(Directory), Version, *Policy);
}

Cache::Cache(std::string Directory, std::string ToolVersion, llvm::CachePruningPolicy Policy)
    : Directory(fs::create_directories(Directory) ? "" : std::move(Directory)),
      ToolVersion(std::move(ToolVersion)), Policy(Policy) {}

llvm::Expected<std::string>
Cache::reportFor(const Job &Work, llvm::function_ref<llvm::Expected<FileReport>()> Analyze,
                 llvm::function_ref<bool(const FileReport &)> StillHolds) const {
  const timespec Start = fileClock();
  // With the main file in the key, an edit is a miss before any header has been read.
  const std::string Entry = Directory + "/llvmcache-report-" +
                            digestOf(ToolVersion + stateOf(Work.Request.File) + serialize(Work));
  if (const auto Stored = llvm::expectedToOptional(readFile(Entry, "cache entry"))) {
    const auto [Digest, Bytes] = StringRef(*Stored).split('\n');
    const std::optional<FileReport> Report = deserialize(Bytes);
    if (Report && entryDigest(*Report, Bytes) == Digest && StillHolds(*Report))
      return Bytes.str();
  }

  llvm::Expected<FileReport> Report = Analyze();
  if (!Report)
    return Report.takeError();
  std::string Bytes = serialize(*Report);
  const std::string Digest = entryDigest(*Report, Bytes);
  // A file that changed meanwhile may have been analysed as it was and hashed as it is.
  const auto Changed = [&](const std::string &File) { return changedSince(File, Start); };
  if (!Directory.empty() && Report->SolverFailure.empty() && !Changed(Work.Request.File) &&
      llvm::none_of(Report->Dependencies, Changed))
    llvm::consumeError(writeFile(Entry, Digest + "\n" + Bytes));
  return Bytes;
}

void Cache::prune() const { llvm::pruneCache(Directory, Policy); }

} // namespace smem::tool
