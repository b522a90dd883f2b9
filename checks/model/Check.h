// The names of the checks, and sets of them.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>

namespace smem {

enum class Check : uint8_t {
#define CHECK(Id, ...) Id,
#include "checks/model/Checks.def"
};

struct CheckInfo {
  Check Id;
  llvm::StringLiteral Name;
  bool OnByDefault;
  bool HasFix;
  llvm::StringLiteral Summary;
};

llvm::ArrayRef<CheckInfo> allChecks();
const CheckInfo &infoOf(Check Id);
std::optional<Check> checkNamed(llvm::StringRef Name);

class CheckSet {
public:
  static CheckSet defaults();

  bool contains(Check Id) const { return (Bits & bitOf(Id)) != 0; }
  bool empty() const { return Bits == 0; }
  void set(Check Id, bool Enabled = true) { Bits = Enabled ? Bits | bitOf(Id) : Bits & ~bitOf(Id); }
  bool operator==(const CheckSet &) const = default;

private:
  static uint32_t bitOf(Check Id) { return 1U << static_cast<unsigned>(Id); }

  uint32_t Bits = 0;
};

} // namespace smem
