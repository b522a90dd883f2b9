#include "checks/frontend/host/Memory.h"
#include "llvm/ADT/STLExtras.h"

namespace smem::host {

/// A table of block sizes or of kernels has a few entries; a longer array is data.
static constexpr int64_t MaxTableEntries = 64;

Address Memory::allocate(int64_t Size) {
  Objects.push_back({Size, std::nullopt});
  return {{static_cast<ObjectId>(Objects.size() - 1), 0, Size}, {}};
}

Address Memory::allocateLasting(int64_t Size, Value Initial) {
  Address Start = allocate(Size);
  Objects.back().Initial = std::move(Initial);
  return Start;
}

void Memory::initializeLasting(llvm::function_ref<void()> Create) {
  State Before = std::exchange(Now, State());
  std::vector<Region> *const Log = std::exchange(WriteLog, nullptr);
  Create();
  for (const auto &[Id, Contents] : Now.Objects)
    Objects[Id].Initial = *Contents;
  Now = std::move(Before);
  WriteLog = Log;
}

bool Memory::predates(ObjectId Object, size_t Count) const {
  return Object < Count || Objects[Object].Initial;
}

Address Memory::pointeeOf(const Value &Pointer) {
  if (const auto *Known = Pointer.as<Address>())
    return *Known;
  const auto [Entry, IsNew] = Pointees.try_emplace(Pointer.hash());
  if (IsNew)
    Entry->second = allocateLasting(Unbounded, fresh()).Extent.Object;
  return {{Entry->second, 0, Unbounded}, {}};
}

Value Memory::through(const Value &Pointer, llvm::function_ref<Value(const Address &)> Access) {
  const Choice *Either = Pointer.asChoice();
  if (!Either)
    return Access(pointeeOf(Pointer));
  // A program does not go through a null pointer.
  if (Either->Then.asConstant() == 0 || Either->Else.asConstant() == 0)
    return through(Either->Then.asConstant() == 0 ? Either->Else : Either->Then, Access);
  const Value Then = through(Either->Then, Access);
  return Value::choose(Either->Condition, Then, through(Either->Else, Access));
}

Value Memory::advance(const Value &Pointer, const HostExpr &Bytes) {
  if (Bytes.asConstant() == 0)
    return Pointer;
  return through(Pointer, [&](const Address &From) -> Value {
    const Value Offset = HostExpr::binary(HostOp::Add, From.Offset, Bytes);
    return Offset.as<HostExpr>() ? Address{From.Extent, *Offset.as<HostExpr>()} : fresh();
  });
}

Value Memory::member(const Value &Pointer, int64_t Offset, int64_t Size) {
  return through(advance(Pointer, HostExpr::constant(Offset)), [&](Address Member) -> Value {
    const std::optional<int64_t> Begin = Member.Offset.asConstant();
    const int64_t Total = Objects[Member.Extent.Object].Size;
    if (Begin && *Begin >= 0 && *Begin <= Total - Size && Size > 0)
      Member.Extent = {Member.Extent.Object, *Begin, *Begin + Size};
    return Member;
  });
}

Value Memory::read(const Region &Bytes) const {
  const Object &Whole = Objects[Bytes.Object];
  const auto Found = Now.Objects.find(Bytes.Object);
  if (Found != Now.Objects.end())
    return Found->second->slice(Whole.Size, Bytes.Begin, Bytes.size());
  return Whole.Initial.value_or(Value::derivedFrom(Bytes.Object))
      .slice(Whole.Size, Bytes.Begin, Bytes.size());
}

void Memory::write(const Region &Bytes, const Value &Stored) {
  if (Bytes.size() <= 0)
    return;
  const int64_t Total = Objects[Bytes.Object].Size;
  Value Changed =
      read({Bytes.Object, 0, Total}).overlay(Total, {Bytes.Begin, Bytes.size(), Stored});
  Now.Objects[Bytes.Object] = std::make_shared<const Value>(std::move(Changed));
  if (WriteLog)
    WriteLog->push_back(Bytes);
}

Value Memory::loadIndexed(const Address &From, int64_t Size) const {
  Value Table = read(From.Extent);
  const int64_t Total = From.Extent.size();
  if (Table.asConstant() == 0)
    return Table;
  if (!Table.asRecord() || Total / Size > MaxTableEntries || Total % Size != 0)
    return Value::derivedFrom(Table.hash(), From.Offset.hash());
  Value Entry = Table.slice(Total, Total - Size, Size);
  for (int64_t Offset = Total - 2 * Size; Offset >= 0; Offset -= Size)
    Entry = Value::choose(HostExpr::binary(HostOp::Equal, From.Offset,
                                           HostExpr::constant(From.Extent.Begin + Offset)),
                          Table.slice(Total, Offset, Size), Entry);
  return Entry;
}

Value Memory::load(const Value &Pointer, int64_t Size) {
  if (Size <= 0)
    return {};
  return through(Pointer, [&](const Address &From) {
    const std::optional<int64_t> Begin = From.Offset.asConstant();
    if (!Begin)
      return loadIndexed(From, Size);
    if (*Begin < 0 || *Begin > Objects[From.Extent.Object].Size - Size)
      return fresh();
    return read({From.Extent.Object, *Begin, *Begin + Size});
  });
}

void Memory::storeIf(const HostExpr &Condition, const Value &Pointer, int64_t Size,
                     const Value &Stored) {
  if (const Choice *Either = Pointer.asChoice()) {
    storeIf(HostExpr::both(Condition, Either->Condition), Either->Then, Size, Stored);
    storeIf(HostExpr::both(Condition, Either->Condition.isZero()), Either->Else, Size, Stored);
    return;
  }
  const Address To = pointeeOf(Pointer);
  const std::optional<int64_t> Begin = To.Offset.asConstant();
  if (!Begin || *Begin < 0 || *Begin > Objects[To.Extent.Object].Size - Size) {
    write(To.Extent, fresh());
    return;
  }
  const Region Bytes{To.Extent.Object, *Begin, *Begin + Size};
  write(Bytes,
        Condition.asConstant() == 1 ? Stored : Value::choose(Condition, Stored, read(Bytes)));
}

void Memory::store(const Value &Pointer, int64_t Size, const Value &Stored) {
  if (Size > 0)
    storeIf(HostExpr::constant(1), Pointer, Size, Stored);
}

void Memory::escape(const Value &Given) {
  Given.forEachScalar([&](const Value &Scalar) {
    std::optional<Region> Bytes;
    if (const auto *Pointer = Scalar.as<Address>())
      Bytes = Pointer->Extent;
    else if (const auto *Target = Scalar.as<Callable>(); Target && Target->Closure)
      escape(read(Target->Closure->Extent));
    else if (const auto Seen = Pointees.find(Scalar.hash()); Seen != Pointees.end())
      Bytes = {Seen->second, 0, Unbounded};
    if (!Bytes)
      return;
    // Forgetting first ends any cycle of pointers.
    const Value Held = read(*Bytes);
    write(*Bytes, fresh());
    if (Bytes->size() <= PointerSize)
      Escaped.insert(*Bytes);
    if (!Held.as<Opaque>())
      escape(Held);
  });
}

void Memory::forgetEscapedConstants() {
  for (const Region &Bytes : Escaped)
    if (Now.Objects.contains(Bytes.Object) && read(Bytes).asConstant())
      write(Bytes, fresh());
}

State Memory::leave() { return std::exchange(Now, State{.Reachable = false}); }

HostExpr Memory::merge(State &Into, State Other) const {
  if (!Other.Reachable)
    return HostExpr::constant(1);
  if (!Into.Reachable) {
    Into = std::move(Other);
    return {};
  }
  const HostExpr Condition = Into.Taken.join(Other.Taken);
  const auto Choose = [&](const Value &Mine, const Value &Theirs) {
    return std::make_shared<const Value>(Value::choose(Condition, Mine, Theirs));
  };
  for (auto &[Id, Mine] : Into.Objects) {
    if (const auto Theirs = Other.Objects.find(Id); Theirs != Other.Objects.end()) {
      if (Mine != Theirs->second && *Mine != *Theirs->second)
        Mine = Choose(*Mine, *Theirs->second);
    } else if (const std::optional<Value> &Initial = Objects[Id].Initial) {
      Mine = Choose(*Mine, *Initial);
    }
  }
  for (const auto &[Id, Theirs] : Other.Objects)
    if (const auto [Entry, IsNew] = Into.Objects.try_emplace(Id, Theirs); IsNew)
      if (const std::optional<Value> &Initial = Objects[Id].Initial)
        Entry->second = Choose(*Initial, *Theirs);

  const size_t OptIns = std::max(Into.OptInsMade.size(), Other.OptInsMade.size());
  Into.OptInsMade.resize(OptIns);
  Other.OptInsMade.resize(OptIns);
  for (auto [Mine, Theirs] : llvm::zip_equal(Into.OptInsMade, Other.OptInsMade)) {
    const Value Made = HostExpr::select(Condition, Mine, Theirs);
    Mine = Made.as<HostExpr>() ? *Made.as<HostExpr>() : HostExpr::constant(1);
  }
  Into.Missed = std::max(Into.Missed, Other.Missed);
  return Condition;
}

HostExpr Memory::join(State Other) { return merge(Now, std::move(Other)); }

void Memory::joinAll(std::vector<State> Others) {
  Others.push_back(leave());
  llvm::erase_if(Others, [](const State &Other) { return !Other.Reachable; });
  // Joining the paths that parted last, first, lets their conditions cancel.
  std::vector<State> Pending;
  const auto JoinTop = [&] {
    State Top = std::move(Pending.back());
    Pending.pop_back();
    merge(Pending.back(), std::move(Top));
  };
  for (State &Next : Others) {
    while (Pending.size() > 1 && Pending.back().Taken.sharedLength(Pending.end()[-2].Taken) >
                                     Pending.back().Taken.sharedLength(Next.Taken))
      JoinTop();
    Pending.push_back(std::move(Next));
  }
  while (Pending.size() > 1)
    JoinTop();
  if (!Pending.empty())
    Now = std::move(Pending.front());
}

} // namespace smem::host
