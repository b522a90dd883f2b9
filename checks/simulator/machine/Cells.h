// Bytes that remember what their contents rest on.
#pragma once

#include "checks/simulator/Value.h"
#include <cstring>
#include <vector>

namespace smem {

/// Taints and origins are kept for each word. A write to part of one adds to what it had.
class Cells {
public:
  uint64_t size() const { return Bytes.size(); }
  void grow(uint64_t Size, uint8_t Content) {
    Bytes.resize(Size, Content);
    Words.resize((Size + 3) / 4);
  }

  void repeat(const Cells &Pattern, size_t Times) {
    for (size_t Index = 0; Index < Times; ++Index) {
      Bytes.insert(Bytes.end(), Pattern.Bytes.begin(), Pattern.Bytes.end());
      Words.insert(Words.end(), Pattern.Words.begin(), Pattern.Words.end());
    }
  }

  const uint8_t *bytesAt(uint64_t Offset) const { return &Bytes[Offset]; }

  /// `Size` is at most eight.
  Value read(uint64_t Offset, unsigned Size) const {
    Value Result{0, Words[(Offset + Size - 1) / 4].Taint | Words[Offset / 4].Taint,
                 Size >= 4 ? Words[Offset / 4].Origin : 0};
    copyBytes(&Result.Bits, &Bytes[Offset], Size);
    return Result;
  }

  void write(uint64_t Offset, unsigned Size, Value Content) {
    copyBytes(&Bytes[Offset], &Content.Bits, Size);
    const bool WholeWords = (Offset | Size) % 4 == 0;
    for (uint64_t Index = Offset / 4; Index <= (Offset + Size - 1) / 4; ++Index)
      Words[Index] = WholeWords ? Word{Content.Taint, Content.Origin}
                                : Word{Words[Index].Taint | Content.Taint};
  }

  void taint(uint64_t Offset, uint64_t Size, Taints Added) {
    for (uint64_t Index = Offset / 4; Index < (Offset + Size + 3) / 4; ++Index)
      Words[Index].Taint |= Added;
  }

private:
  struct Word {
    Taints Taint = 0;
    OriginId Origin = 0;
  };

  /// The usual sizes compile to one move each.
  static void copyBytes(void *To, const void *From, unsigned Size) {
    if (Size == 4)
      std::memcpy(To, From, 4);
    else if (Size == 8)
      std::memcpy(To, From, 8);
    else
      std::memcpy(To, From, Size);
  }

  std::vector<uint8_t> Bytes;
  std::vector<Word> Words;
};

} // namespace smem
