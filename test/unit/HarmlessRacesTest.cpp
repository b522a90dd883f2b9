#include "checks/rules/HarmlessRaces.h"
#include "gmock/gmock.h"

namespace smem {
namespace {

PastAccess access(AccessKind Kind, SiteId Place, uint32_t Bits, Basis OfValue = 0) {
  return {.Bits = Bits, .Site = Place, .ValueBasis = OfValue, .Bytes = 0xF, .Kind = Kind};
}

PastAccess store(SiteId Place, uint32_t Bits, Basis OfValue = 0) {
  return access(AccessKind::Write, Place, Bits, OfValue);
}

TEST(HarmlessRaces, StoresMustAgreeInTheBytesThatTheyShare) {
  const std::vector<Site> Sites(2);
  EXPECT_EQ(whyHarmless(store(0, 7), store(1, 7), Sites, false), Harmless::SameValue);
  EXPECT_EQ(whyHarmless(store(0, 7), store(1, 0x107), Sites, false), Harmless::No);
  PastAccess LowByte = store(0, 7);
  LowByte.Bytes = 1;
  EXPECT_EQ(whyHarmless(LowByte, store(1, 0x107), Sites, false), Harmless::SameValue);
}

TEST(HarmlessRaces, InputThatEqualsAConstantAgreesOnlyByChance) {
  std::vector<Site> Sites(2);
  Sites[0].StoresConstant = true;
  EXPECT_EQ(whyHarmless(store(0, 0), store(1, 0, basis::Data), Sites, false), Harmless::No);
}

TEST(HarmlessRaces, ValueThatWasLeftOutDecidesNothing) {
  const std::vector<Site> Sites(2);
  EXPECT_EQ(whyHarmless(store(0, 0), store(1, 0, basis::Sliced), Sites, false), std::nullopt);
}

TEST(HarmlessRaces, ReadOfTheReadersOwnValue) {
  const std::vector<Site> Sites(2);
  PastAccess Read = access(AccessKind::Read, 1, 7);
  EXPECT_EQ(whyHarmless(store(0, 7), Read, Sites, false), Harmless::No);
  Read.OwnStore = 0;
  EXPECT_EQ(whyHarmless(store(0, 7), Read, Sites, false), Harmless::OwnValue);
  EXPECT_EQ(whyHarmless(store(0, 8), Read, Sites, false), Harmless::No);
}

TEST(HarmlessRaces, StoreThatNeedsTheRead) {
  std::vector<Site> Sites(2);
  const PastAccess Read = access(AccessKind::Read, 0, 7);
  EXPECT_EQ(whyHarmless(Read, store(1, 9), Sites, true), Harmless::No);
  Sites[1].ExchangedReads = {0};
  EXPECT_EQ(whyHarmless(Read, store(1, 9), Sites, true), Harmless::DependsOnRead);
  EXPECT_EQ(whyHarmless(Read, store(1, 9), Sites, false), Harmless::No);
}

} // namespace
} // namespace smem
