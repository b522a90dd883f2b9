#include "checks/model/Check.h"

namespace smem {

static constexpr CheckInfo Table[] = {
#define CHECK(Id, ...) {Check::Id, __VA_ARGS__},
#include "checks/model/Checks.def"
};

llvm::ArrayRef<CheckInfo> allChecks() { return Table; }

const CheckInfo &infoOf(Check Id) { return Table[static_cast<unsigned>(Id)]; }

std::optional<Check> checkNamed(llvm::StringRef Name) {
  for (const CheckInfo &Info : Table)
    if (Info.Name == Name)
      return Info.Id;
  return std::nullopt;
}

CheckSet CheckSet::defaults() {
  CheckSet Defaults;
  for (const CheckInfo &Info : Table)
    Defaults.set(Info.Id, Info.OnByDefault);
  return Defaults;
}

} // namespace smem
