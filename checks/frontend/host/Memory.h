// The state of a host program: its objects, on all the paths that reach one place.
#pragma once

#include "checks/frontend/host/Value.h"
#include "checks/link/Path.h"
#include "checks/model/Summary.h"
#include "llvm/ADT/DenseMap.h"

namespace smem::host {

struct State {
  bool Reachable = true;
  Path Taken;
  /// Paths share the objects that neither has written, which makes them cheap to part and join.
  llvm::DenseMap<ObjectId, std::shared_ptr<const Value>> Objects{0};
  std::vector<HostExpr> OptInsMade; ///< Whether each opt-in so far was; zero past the end.
  Doubt Missed = Doubt::None;
};

/// Pointers are values, so an access through a choice of pointers reaches each under its condition.
class Memory {
public:
  State Now;

  /// An object that holds nothing until it is stored to.
  Address allocate(int64_t Size);
  /// An object that holds `Initial` on every path that has not written it.
  Address allocateLasting(int64_t Size, Value Initial);
  /// Makes what `Create` stores the initial contents of those objects, on every path.
  void initializeLasting(llvm::function_ref<void()> Create);
  /// Whether the object exists apart from any path, or did so when `Count` objects had been made.
  bool predates(ObjectId Object, size_t Count) const;
  size_t objectCount() const { return Objects.size(); }
  Value fresh() { return Opaque{++Origins}; }

  /// Calls `Access` with each address that `Pointer` may be, and chooses among the results.
  Value through(const Value &Pointer, llvm::function_ref<Value(const Address &)> Access);
  Value advance(const Value &Pointer, const HostExpr &Bytes);
  Value member(const Value &Pointer, int64_t Offset, int64_t Size);
  Value load(const Value &Pointer, int64_t Size);
  void store(const Value &Pointer, int64_t Size, const Value &Stored);
  Value read(const Region &Bytes) const;
  void write(const Region &Bytes, const Value &Stored);
  /// Forgets all that unseen code can reach from the pointers in `Given`.
  void escape(const Value &Given);
  /// Unseen code may have kept a pointer that escaped, so a constant stored since then is not safe.
  void forgetEscapedConstants();

  /// Leaves `Now` unreachable.
  State leave();
  /// Adds the paths of `Other` to `Now`. Returns a condition that tells those of `Now` from them.
  HostExpr join(State Other);
  void joinAll(std::vector<State> Others);

  /// While it is set, each write is added to it.
  std::vector<Region> *WriteLog = nullptr;

private:
  struct Object {
    int64_t Size = 0;
    std::optional<Value> Initial;
  };

  Address pointeeOf(const Value &Pointer);
  Value loadIndexed(const Address &From, int64_t Size) const;
  void storeIf(const HostExpr &Condition, const Value &Pointer, int64_t Size, const Value &Stored);
  HostExpr merge(State &Into, State Other) const;

  std::vector<Object> Objects;
  llvm::DenseMap<uint64_t, ObjectId> Pointees; ///< By the hash of an opaque pointer.
  std::set<Region> Escaped;
  uint64_t Origins = 0;
};

} // namespace smem::host
