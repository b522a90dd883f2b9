#include "checks/frontend/host/Unknowns.h"
#include "checks/frontend/host/Types.h"

namespace smem::host {

using namespace clang;

/// Sizes and counts are taken to be neither negative nor beyond an `int`.
static Unknown rangeOf(QualType Type) {
  if (!isInteger(Type) || Type->isBooleanType())
    return {.Max = 1};
  if (const EnumDecl *Enumeration = Type->getAsEnumDecl();
      Enumeration && !Enumeration->enumerators().empty()) {
    Unknown Range{.Min = INT32_MAX, .Max = INT32_MIN};
    for (const EnumConstantDecl *Enumerator : Enumeration->enumerators()) {
      const int64_t Number = std::clamp<int64_t>(Enumerator->getInitVal().tryExtValue().value_or(0),
                                                 INT32_MIN, INT32_MAX);
      Range.Min = std::min(Range.Min, Number);
      Range.Max = std::max(Range.Max, Number);
    }
    return Range;
  }
  if (Type->isCharType())
    return {.Max = Type->isSignedIntegerType() ? INT8_MAX : UINT8_MAX,
            .MayBeNegative = Type->isSignedIntegerType()};
  if (Type->isSpecificBuiltinType(BuiltinType::Short))
    return {.Max = INT16_MAX, .MayBeNegative = true};
  return {.Max = Type->isSpecificBuiltinType(BuiltinType::UShort) ? UINT16_MAX : INT32_MAX,
          .MayBeNegative = Type->isSignedIntegerType()};
}

HostExpr UnknownTable::describe(const Value &Held, const Unknown &Described) {
  if (Described.Min == Described.Max)
    return HostExpr::constant(Described.Min);
  const auto [Entry, IsNew] = Indices.try_emplace(Held.hash(), All.size());
  if (IsNew)
    All.push_back(Described);
  return HostExpr::unknown(Entry->second);
}

void UnknownTable::noteReceived(const Value &Held, const Port &Where) {
  if (const auto Known = Indices.find(Held.hash()); Known != Indices.end())
    All[Known->second].Received = Where;
}

void UnknownTable::noteTested(const HostExpr &Whole) {
  for (const unsigned Index : Whole.unknowns())
    All[Index].IsTested = true;
}

void UnknownTable::noteDereference(const Value &Pointer) {
  if (Pointer.as<Opaque>() && !isKnown(Pointer))
    NotNull.insert(Pointer.hash());
}

HostExpr UnknownTable::presenceOf(const Value &Pointer) const {
  if (const Choice *Either = Pointer.asChoice())
    return HostExpr::select(Either->Condition, presenceOf(Either->Then), presenceOf(Either->Else));
  if (const auto Tested = Indices.find(Pointer.hash()); Tested != Indices.end())
    return HostExpr::unknown(Tested->second).isNonzero();
  return Pointer.as<HostExpr>() ? Pointer.as<HostExpr>()->isNonzero() : HostExpr::constant(1);
}

HostExpr UnknownTable::integerOf(const Value &Held, QualType Type, Namer Name) {
  if (const auto *Integer = Held.as<HostExpr>())
    return *Integer;
  if (const Choice *Either = Held.asChoice()) {
    const HostExpr Then = integerOf(Either->Then, Type, Name);
    const Value Chosen =
        HostExpr::select(Either->Condition, Then, integerOf(Either->Else, Type, Name));
    return integerOf(Chosen, Type, Name);
  }
  if (!isInteger(Type) &&
      (Held.as<Address>() || Held.as<Callable>() || NotNull.contains(Held.hash())))
    return HostExpr::constant(1);
  Unknown Described = rangeOf(Type);
  if (!isKnown(Held))
    Described.Name = Name();
  return describe(Held, Described);
}

} // namespace smem::host
