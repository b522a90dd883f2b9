// A kernel as the simulator runs it: a slice of its IR, in a compact register form.
#pragma once

#include "checks/kernel/LoopShape.h"
#include "checks/kernel/Site.h"
#include "checks/model/Kernel.h"
#include "checks/simulator/Value.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/AtomicOrdering.h"

namespace llvm {
class BasicBlock;
} // namespace llvm

namespace smem {

class KernelCode;

/// A register of a thread.
using Slot = uint32_t;

enum class Opcode : uint8_t {
  // Dest = A op B, in Width bits. With Extra set, And and the remainders bound their result.
  Move,
  Add,
  Sub,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  Shl,
  LShr,
  AShr,
  And,
  Or,
  Xor,
  Equal,
  NotEqual,
  Below,
  BelowOrEqual,
  Less,
  LessOrEqual,
  Truncate,   ///< To Width bits.
  SignExtend, ///< From Extra bits to Width.
  Select,     ///< A ? B : C.
  Index,      ///< A + B * C, with B signed of Width bits and C a number.
  Compute,    ///< Function number Extra of A, B and C; see ScalarFunctions.h.
  Track,      ///< Widens the range from Dest to hold A - B, which are unsigned if Extra is set.
  // Dest is the first of the values loaded or stored, A the address, C an index into Accesses.
  Load,
  Store,
  Update, ///< An atomic with operand B; a compare-and-swap has its new value in B + 1.
  Copy,   ///< To A from B, Dest bytes.
  Fill,   ///< A with byte B, Dest bytes.
  Effect, ///< A is an index into Effects.
  Jump,   ///< To A.
  Branch, ///< On A to B or C; Dest is an index into Branches.
  Switch, ///< On A, by default to B; Dest as above.
  Join,   ///< Paths meet in block B, whose merged values are the A slots from Dest.
  EnterLoop,
  RepeatLoop, ///< Dest is an index into Loops.
  Return,
  Trap,
};

struct Op {
  Opcode Code;
  uint8_t Width = 64;
  uint16_t Extra = 0;
  Slot Dest = 0, A = 0, B = 0, C = 0;
};

struct AccessInfo {
  SiteId Site = NoSite;
  uint16_t Count = 1;
  uint8_t ElementBytes = 1;
  uint8_t ElementBits = 8;
  uint8_t Alignment = 1;
  ScalarKind Kind = ScalarKind::Integer;
  llvm::AtomicOrdering Ordering = llvm::AtomicOrdering::NotAtomic;
  bool IsVolatile = false;
  bool IsAlwaysShared = false;
  bool IsOfBlock = false; ///< An atomic whose scope is its block.
  Slot MemberIndex = 0;   ///< Holds `Site::Member`'s index, if it has one.
  uint8_t Update = 0;     ///< An `AtomicRMWInst::BinOp`; `BAD_BINOP` for a compare-and-swap.
};

struct EffectInfo {
  EffectSpec Spec;
  SiteId Site = NoSite;
  const llvm::Instruction *Inst = nullptr;
  llvm::SmallVector<Slot, 4> Operands;
  llvm::SmallVector<uint8_t, 2> ResultWidths; ///< Of the slots from `Results`.
  Slot Results = 0;
};

struct BranchInfo {
  static constexpr uint32_t AtExit = 0;
  static constexpr uint32_t NoLoop = UINT32_MAX;

  const llvm::BasicBlock *Block = nullptr;
  uint32_t Join = AtExit;
  uint32_t Leaves = NoLoop; ///< The loop that one of its ways leaves.
  uint32_t WayOut = 0;
  bool ComparesIndices = false; ///< Neither side of its comparison is a constant.
  bool IsInLoop = false;
  bool TestsTile = false;
  bool GuardsSync = false;
  bool GuardsWrites = false;
  std::vector<std::pair<uint64_t, uint32_t>> Cases;
};

struct LoopRecord {
  struct Carried {
    uint8_t Width;
    Carry Kind;
  };
  /// How far apart the sides of a `SteadyComparison` are.
  struct Distance {
    Slot Range;
    bool EndsLoop;
  };
  /// Offsets from `Distance::Range`: its ends in this period, and in the one before.
  enum RangeSlot : uint8_t { Least, Most, OldLeast, OldMost, RangeSlots };
  /// Offsets from `State`. A loop that is never skipped has only the first.
  enum StateSlot : uint8_t {
    Iteration, ///< The rounds that were run, with the basis of the tests that let them.
    Skipped,
    Entries,
    Periods, ///< Since it was entered, or last skipped.
    StepsBefore,
    Snapshot ///< The carried values, a period ago.
  };

  const llvm::Instruction *Place = nullptr;
  const llvm::BasicBlock *Header = nullptr;
  Slot State = 0;
  Slot FirstCarried = 0;
  std::vector<Carried> Values;
  std::vector<Distance> Distances;
  bool IsNested = false;
  std::optional<uint32_t> AmongSyncing; ///< Its index in `KernelCode::LoopsWithSync`.
  // As in `LoopShape`.
  LoopScope Scope = LoopScope::Thread;
  uint32_t Period = 0;
  bool HasSites = false;
  bool Repeats = false;
  bool WritesState = false;
};

class Program {
public:
  Program(std::shared_ptr<const KernelCode> Source, Detail Level);

  struct Parameter {
    Slot Register = 0;
    uint64_t FrameOffset = 0;
    uint64_t FrameBytes = 0;     ///< Zero unless it is passed in memory.
    bool IsOnlyFollowed = false; ///< A pointer that is neither tested nor stored.
  };

  std::shared_ptr<const KernelCode> Code;
  std::vector<Op> Ops;
  std::vector<AccessInfo> Accesses;
  std::vector<EffectInfo> Effects;
  std::vector<BranchInfo> Branches;
  std::vector<LoopRecord> Loops;

  Slot Registers = 0;
  std::vector<std::pair<Slot, Value>> Constants;
  std::vector<Slot> LargeLocals; ///< The constants that are addresses in `address::LargeLocal`.
  std::vector<std::pair<Slot, EffectSpec>> Specials;
  std::vector<std::optional<Parameter>> Parameters;
  uint64_t FrameBytes = 0;
  std::vector<std::vector<uint8_t>> Tables; ///< Constant global variables, one buffer each.
};

} // namespace smem
