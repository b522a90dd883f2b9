// MessagePack and not JSON, because paths and edits are bytes that need not be UTF-8.
#include "tool/run/Serialization.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/BinaryFormat/MsgPackReader.h"
#include "llvm/BinaryFormat/MsgPackWriter.h"
#include <tuple>

namespace smem::tool {

// The bindings stop compiling when a type gains a field, so none can be forgotten here.
#define SERIALIZED_FIELDS(Type, ...)                                                               \
  template <typename T>                                                                            \
    requires std::same_as<std::remove_const_t<T>, Type>                                            \
  static auto fieldsOf(T &Value) {                                                                 \
    auto &[__VA_ARGS__] = Value;                                                                   \
    return std::tie(__VA_ARGS__);                                                                  \
  }

SERIALIZED_FIELDS(Location, File, Line, Column)
SERIALIZED_FIELDS(Note, Where, Message)
SERIALIZED_FIELDS(Edit, File, Offset, Length, Text, Fingerprint)
SERIALIZED_FIELDS(Finding, Id, Where, Message, Kernel, Variable, Notes, Possible, Fix, FixNotes,
                  FixedSymbols, ConfirmedIn, MacroLines, Frames, Witness)
SERIALIZED_FIELDS(PropertySet, Bits)
SERIALIZED_FIELDS(MissedGoal, Id, Reason)
SERIALIZED_FIELDS(GoalOutcomes, Reached, Missed)
SERIALIZED_FIELDS(KernelReport, Name, Where, Status, Reasons, Proved, Assumptions, IsLaunched,
                  Block, Entries, Through, IsGuessed, Goals)
SERIALIZED_FIELDS(Region, Name, Type, Where, IsDynamic, Offset, Size, Alignment)
SERIALIZED_FIELDS(Phase, From, To, Written, Read)
SERIALIZED_FIELDS(Stage::Span, Begin, End)
SERIALIZED_FIELDS(Stage, Barrier, Spans)
SERIALIZED_FIELDS(BankPattern, Where, Name, IsWrite, Width, Degree, LaneOffsets)
SERIALIZED_FIELDS(Layout, Kernel, Where, LaunchedAt, Block, Guesses, StaticBytes, DynamicOffset,
                  DynamicBytes, Regions, Phases, Conflicts, Stages)
SERIALIZED_FIELDS(NumberType, Bits, Kind)
SERIALIZED_FIELDS(Frame, Where, Function, InLibrary, InOtherProject, IsWrapper)
SERIALIZED_FIELDS(Port, Operand, Part)
SERIALIZED_FIELDS(Unknown, Name, Min, Max, ByGpu, MayBeNegative, IsDeviceProperty, OnTarget,
                  Received, IsTested)
SERIALIZED_FIELDS(HostValue, Number, Spelling)
SERIALIZED_FIELDS(Argument, Parameter, Offset, Given, IsTensorMap)
SERIALIZED_FIELDS(OptIn, KernelSymbol, Bytes, Happened, Where)
SERIALIZED_FIELDS(Launch, KernelSymbol, KernelSpelling, Form, Site, OutsideCalls, Unknowns, Guards,
                  ImpliedGuards, Grid, Block, KeptBlock, Cluster, DynamicBytes, DynamicBytesWhere,
                  Arguments, OptIns, Incomplete, ForOtherTarget, MayTestDevice, IsFromDevice,
                  BlockCapacity, RoomiestGpu)
SERIALIZED_FIELDS(Symbol, Mangled, Name, Class, File, IsKernel)
SERIALIZED_FIELDS(Forwarding, From, To)
SERIALIZED_FIELDS(Route, Entry, HasUnknownCallers, Target, Written, Missed, MayFork, Ports,
                  Forwarded)
SERIALIZED_FIELDS(StandingOptIn, Kernel, Bytes, Where)
SERIALIZED_FIELDS(Summary, Routes, OptIns)
SERIALIZED_FIELDS(OutsideUses, Seen, Unread, IsUsedByProject)
SERIALIZED_FIELDS(Question, About, IsForDefiners, AnswerDigest)
SERIALIZED_FIELDS(BuildMacro, Name, Text, Where, IsCertain)
SERIALIZED_FIELDS(FileReport, Findings, Kernels, KernelsWithoutSharedMemory, Layouts,
                  CompilerErrors, Dependencies, Questions, Remarks, ForOthers, SolverFailure)
SERIALIZED_FIELDS(ParseRequest, File, Directory, Flags, Toolkit, CacheDirectory, IsHostPass,
                  PassesForNvcc, BuildMacros)
SERIALIZED_FIELDS(AnalysisOptions, Enabled, Possible, ShowsAssumed, StrictAlias, WantFixes,
                  FixesAreOnlyNotes, SeesOneFile, WantLayouts, Effort, Kernels, Targets,
                  VirtualTargets)
SERIALIZED_FIELDS(Job, Request, Options, FixesToVet, OnlySummarizes)

template <typename T>
concept Scalar = std::is_integral_v<T> || std::is_enum_v<T>;
template <typename T>
concept Record = requires(T &Value) { fieldsOf(Value); };

namespace {

class Encoder {
public:
  explicit Encoder(llvm::raw_ostream &Stream) : Out(Stream) {}

  void put(Scalar auto Value) { Out.write(static_cast<uint64_t>(Value)); }
  void put(const std::string &Text) { Out.write(llvm::StringRef(Text)); }
  void put(const std::shared_ptr<const Evidence> &) {}
  void put(const Architecture *) {} // A launch gets one only when it is about to be run.
  /// Routes share most of their guards, so a repeated expression is given by its number, from 1.
  void put(const HostExpr &Expression) {
    const size_t Number = Written.lookup(Expression.hash());
    put(Number);
    if (Number != 0)
      return;
    put(Expression.op());
    put(Expression.operands().vec());
    if (Expression.operands().empty())
      put(Expression.asConstant().value_or(Expression.asUnknown().value_or(0)));
    else
      put(Expression.type());
    Written.try_emplace(Expression.hash(), Written.size() + 1);
  }
  void put(const CheckSet &Checks) {
    for (const CheckInfo &Info : allChecks())
      put(Checks.contains(Info.Id));
  }
  void put(const Record auto &Value) {
    std::apply([this](const auto &...Fields) { (this->put(Fields), ...); }, fieldsOf(Value));
  }
  template <typename T> void put(const std::optional<T> &Value) {
    put(Value.has_value());
    put(Value.value_or(T()));
  }
  template <typename T, size_t Size> void put(const std::array<T, Size> &Items) {
    for (const T &Item : Items)
      put(Item);
  }
  template <typename T> void put(const std::vector<T> &Items) {
    put(Items.size());
    for (const T &Item : Items)
      put(Item);
  }

private:
  llvm::msgpack::Writer Out;
  llvm::DenseMap<uint64_t, size_t> Written; ///< The number of each expression, by its hash.
};

class Decoder {
public:
  explicit Decoder(llvm::StringRef Bytes) : In(Bytes) {}

  bool failed() const { return Failed; }

  template <Scalar T> void get(T &Value) {
    if (const auto Item = next(llvm::msgpack::Type::UInt))
      Value = static_cast<T>(Item->UInt);
  }
  void get(std::string &Text) {
    if (const auto Item = next(llvm::msgpack::Type::String))
      Text = Item->Raw;
  }
  void get(std::shared_ptr<const Evidence> &) {}
  void get(const Architecture *&) {}
  void get(HostExpr &Expression) {
    size_t Number = 0;
    get(Number);
    Failed |= Number > Read.size();
    if (!Failed)
      Expression = Number != 0 ? Read[Number - 1] : Read.emplace_back(newExpression());
  }
  void get(Record auto &Value) {
    std::apply([this](auto &...Fields) { (this->get(Fields), ...); }, fieldsOf(Value));
  }
  template <typename T> void get(std::optional<T> &Value) {
    bool IsPresent = false;
    get(IsPresent);
    get(Value.emplace());
    if (!IsPresent)
      Value.reset();
  }
  template <typename T, size_t Size> void get(std::array<T, Size> &Items) {
    for (T &Item : Items)
      get(Item);
  }
  template <typename T> void get(std::vector<T> &Items) {
    size_t Size = 0;
    get(Size);
    while (!Failed && Items.size() < Size)
      get(Items.emplace_back());
  }

private:
  HostExpr newExpression() {
    HostOp Op = HostOp::Constant;
    std::vector<HostExpr> Operands;
    get(Op);
    get(Operands);
    if (int64_t Leaf = 0; Operands.empty()) {
      get(Leaf);
      return Op == HostOp::Unknown ? HostExpr::unknown(Leaf) : HostExpr::constant(Leaf);
    }
    NumberType Type;
    get(Type);
    return Failed ? HostExpr() : HostExpr::apply(Op, Type, Operands);
  }

  std::optional<llvm::msgpack::Object> next(llvm::msgpack::Type Expected) {
    llvm::msgpack::Object Item;
    const bool WasRead = llvm::expectedToOptional(In.read(Item)).value_or(false);
    // The reader takes the one-byte numbers, 0 to 127, for signed.
    if (WasRead && Item.Kind == llvm::msgpack::Type::Int) {
      Item.Kind = llvm::msgpack::Type::UInt;
      Item.UInt = static_cast<uint64_t>(Item.Int);
    }
    Failed |= !WasRead || Item.Kind != Expected;
    return Failed ? std::nullopt : std::optional(Item);
  }

  llvm::msgpack::Reader In;
  std::vector<HostExpr> Read;
  bool Failed = false;
};

} // namespace

static std::string encode(const Record auto &Value) {
  std::string Bytes;
  llvm::raw_string_ostream Stream(Bytes);
  Encoder(Stream).put(Value);
  return Bytes;
}

std::string serialize(const FileReport &Report) { return encode(Report); }
std::string serialize(const OutsideUses &Uses) { return encode(Uses); }
std::string serialize(const Job &Work) { return encode(Work); }

std::optional<FileReport> deserialize(llvm::StringRef Bytes) {
  Decoder Reader(Bytes);
  FileReport Report;
  Reader.get(Report);
  return Reader.failed() ? std::nullopt : std::optional(std::move(Report));
}

} // namespace smem::tool
