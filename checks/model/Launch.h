// What host code says about one launch of one kernel.
#pragma once

#include "checks/model/Architecture.h"
#include "checks/model/HostExpr.h"
#include "checks/model/Input.h"
#include "checks/model/Kernel.h"
#include <map>

namespace smem {

/// A number that a function receives, named alike in the file that defines it and in its callers'.
struct Port {
  unsigned Operand = 0; ///< Zero for `this`, and then the parameters.
  /// Within that object, or the one that it points to: an offset, or a query such as `size(1)`.
  std::string Part;

  bool operator==(const Port &) const = default;
};

struct Unknown {
  std::string Name; ///< In the host's words: `n`, `input.size(1)`.
  int64_t Min = 0;
  int64_t Max = INT32_MAX;
  /// For a property of the device, its value on each GPU that is in question. The properties of a
  /// launch all take the value at one index.
  std::vector<int64_t> ByGpu;
  /// Only its being taken for a size keeps it from that. Runs heed `Min`, and proofs do not.
  bool MayBeNegative = false;
  bool IsDeviceProperty = false;
  /// For a part of the compute capability, its value on the GPU that device code was parsed for.
  std::optional<int64_t> OnTarget;
  std::optional<Port> Received; ///< If the entry point's caller gives it.
  /// Host code tests it, or hands it to code that is not read, and so may pick a kernel by it.
  bool IsTested = false;
};

/// A value of a launch, with the way it is written in the function that launches.
struct HostValue {
  HostExpr Value;
  std::string Spelling; ///< As in `block.x` or `n * sizeof(float)`; empty if it is not written.
};

/// The value of one `ParameterField`. A floating value is its bit pattern. A pointer is zero if
/// null and one if not. A field that has no entry is left to guesses.
struct Argument {
  unsigned Parameter = 0;
  uint64_t Offset = 0;
  HostValue Given;
  bool IsTensorMap = false; ///< The value is then the size of its box, in bytes.
};

/// A call that raises a kernel's dynamic limit, made on the way to a launch.
struct OptIn {
  std::string KernelSymbol; ///< Empty if the kernel could not be told.
  HostValue Bytes;
  HostExpr Happened; ///< Nonzero if the call was made.
  Location Where;
};

enum class LaunchForm : uint8_t { Chevrons, Call, Configuration };

/// Each way that the program reaches a launch with values of its own is a `Launch`.
struct Launch {
  std::string KernelSymbol;
  std::string KernelSpelling;
  LaunchForm Form = LaunchForm::Chevrons;
  CallStack Site; ///< The launch, then the calls that lead to it. Empty if none is in sight.
  std::vector<Location> OutsideCalls; ///< The calls in other files that lead to the last of those.

  std::vector<Unknown> Unknowns;
  std::vector<HostExpr> Guards; ///< Each is nonzero whenever the launch is reached.
  unsigned ImpliedGuards = 0; ///< So many of the last come from the kernel, and not from the host.

  std::array<HostValue, 3> Grid;
  std::array<HostValue, 3> Block;
  /// With no `Site`: the block of a launch that is in sight but could not be run.
  std::optional<Dim3> KeptBlock;
  std::optional<std::array<HostValue, 3>> Cluster;
  HostValue DynamicBytes;
  Location DynamicBytesWhere; ///< Where the count is passed or stored; invalid if it never is.
  std::vector<Argument> Arguments;
  /// In program order: those for this kernel or for one that could not be told, and those that
  /// give another kernel this launch's byte count.
  std::vector<OptIn> OptIns;

  /// Host code on the way was broken or not followed, so a guard or an opt-in may be missing.
  bool Incomplete = false;
  /// Its guards rule out the GPU that the kernel was parsed for, and `__CUDA_ARCH__` may give
  /// another kernel on the one that is meant.
  bool ForOtherTarget = false;
  /// A test on the way may be of the device, and so keep the launch from GPUs that it does not fit.
  bool MayTestDevice = false;
  bool IsFromDevice = false; ///< A kernel launches it.

  // Only if it depends on a property of the device.
  std::optional<HostExpr> BlockCapacity; ///< The most bytes that a block may have on that GPU.
  const Architecture *RoomiestGpu = nullptr;

  /// Null if the launch leaves it open.
  const Argument *argumentFor(const ParameterField &Field) const;
};

/// The number of threads in its block.
HostExpr threadsOf(const Launch &Source);

/// Calls `Visit` with the grid, block, cluster, byte count, arguments and opt-ins.
void forEachValue(Launch &Source, llvm::function_ref<void(HostExpr &)> Visit);

/// Gives `Source` those of `Table` that its values and guards use, numbered as they first appear.
void takeUnknowns(Launch &Source, llvm::ArrayRef<Unknown> Table);

/// Equal for launches of the same place with the same values, whatever their guards.
uint64_t hashOfValues(const Launch &Source);
uint64_t hashWithGuards(const Launch &Source);

/// A launch with a number for everything.
struct ConcreteLaunch {
  struct Field {
    int64_t Bits = 0; ///< As in `Argument`.
    bool Guessed = false;
    bool IsOneCase = false; ///< No guess, yet not what the launch always passes.
    bool operator==(const Field &) const = default;
  };

  Dim3 Grid{1, 1, 1};
  Dim3 Block{1, 1, 1};
  Dim3 Cluster{1, 1, 1};
  std::optional<uint64_t> DynamicBytes; ///< Empty if there is no launch to give them.
  std::vector<Field> Fields;            ///< One for each of `Kernel::Fields`.
  /// The bytes of each box that the host gives, by parameter and offset.
  std::map<std::pair<unsigned, uint64_t>, uint32_t> Boxes;
  /// What these sites get from words of global memory that they are the first to read.
  std::map<SiteId, InputChoices> InputWords;
  bool GridGuessed = false;
  bool BlockGuessed = false;
  bool BlockIsOneCase = false;
  bool BytesGuessed = false;

  bool operator==(const ConcreteLaunch &) const = default;
};

} // namespace smem
