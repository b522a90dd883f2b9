#include "checks/simulator/machine/GlobalMemory.h"
#include "checks/simulator/machine/InputData.h"

namespace smem {

/// Stores to further words are forgotten, so from then on no input can be trusted.
static constexpr size_t MaxWords = size_t{1} << 20;

Value GlobalMemory::read(uint64_t Address, unsigned Size, ScalarKind Kind) const {
  Value Content = address::isReserved(Address) ? Value() : inputAt(Address, Size, Kind, Input);
  if (Words.empty())
    return Content;
  const Taints OfInput = std::exchange(Content.Taint, 0) | (IsFull ? basis::MadeUp : 0);
  const Word *Stored = nullptr;
  for (unsigned Index = 0; Index < Size; ++Index) {
    const unsigned Byte = (Address + Index) % 4;
    if (Index == 0 || Byte == 0) {
      const auto Found = Words.find((Address + Index) / 4);
      Stored = Found == Words.end() ? nullptr : &Found->second;
    }
    if (!Stored || (Stored->Written >> Byte & 1) == 0) {
      Content.Taint |= OfInput;
      continue;
    }
    Content.Bits &= ~(uint64_t{0xFF} << 8 * Index);
    Content.Bits |= uint64_t{Stored->Bytes[Byte]} << 8 * Index;
    Content.Taint |= Stored->Taint;
    Content.Origin = Size >= 4 ? Stored->Origin : 0;
  }
  return Content;
}

void GlobalMemory::settleInput(uint64_t Address, unsigned Size, ScalarKind Kind,
                               InputChoice Chosen) {
  const auto IsKnown = [&](uint64_t Byte) {
    return (Words.lookup(Byte / 4).Written >> Byte % 4 & 1) != 0;
  };
  if (!IsKnown(Address) && !IsKnown(Address + Size - 1) && !address::isReserved(Address))
    write(Address, Size, inputAt(Address, Size, Kind, Chosen));
}

void GlobalMemory::write(uint64_t Address, unsigned Size, Value Content) {
  const bool WholeWords = (Address | Size) % 4 == 0;
  Word *Stored = nullptr;
  for (unsigned Index = 0; Index < Size; ++Index) {
    const unsigned Byte = (Address + Index) % 4;
    if (Index == 0 || Byte == 0) {
      if (Words.size() == MaxWords && !Words.contains((Address + Index) / 4)) {
        IsFull = true;
        return;
      }
      Stored = &Words[(Address + Index) / 4];
      Stored->Taint = WholeWords ? Content.Taint : Stored->Taint | Content.Taint;
      Stored->Origin = WholeWords ? Content.Origin : 0;
    }
    Stored->Bytes[Byte] = Content.Bits >> 8 * Index;
    Stored->Written |= 1U << Byte;
  }
}

} // namespace smem
