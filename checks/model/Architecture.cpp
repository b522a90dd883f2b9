#include "checks/model/Architecture.h"
#include "llvm/Support/MathExtras.h"
#include <algorithm>

namespace smem {

static constexpr uint64_t KB = 1024;

static constexpr Architecture Table[] = {
    {50, 64 * KB, 48 * KB, 0, 256, 2048, 32},     {52, 96 * KB, 48 * KB, 0, 256, 2048, 32},
    {53, 64 * KB, 48 * KB, 0, 256, 2048, 32},     {60, 64 * KB, 48 * KB, 0, 256, 2048, 32},
    {61, 96 * KB, 48 * KB, 0, 256, 2048, 32},     {62, 64 * KB, 48 * KB, 0, 256, 2048, 32},
    {70, 96 * KB, 96 * KB, 0, 256, 2048, 32},     {72, 96 * KB, 96 * KB, 0, 256, 2048, 32},
    {75, 64 * KB, 64 * KB, 0, 256, 1024, 16},     {80, 164 * KB, 163 * KB, KB, 128, 2048, 32},
    {86, 100 * KB, 99 * KB, KB, 128, 1536, 16},   {87, 164 * KB, 163 * KB, KB, 128, 1536, 16},
    {88, 100 * KB, 99 * KB, KB, 128, 1536, 16},   {89, 100 * KB, 99 * KB, KB, 128, 1536, 24},
    {90, 228 * KB, 227 * KB, KB, 128, 2048, 32},  {100, 228 * KB, 227 * KB, KB, 128, 2048, 32},
    {101, 228 * KB, 227 * KB, KB, 128, 1536, 24}, {103, 228 * KB, 227 * KB, KB, 128, 2048, 32},
    {110, 228 * KB, 227 * KB, KB, 128, 1536, 24}, {120, 100 * KB, 99 * KB, KB, 128, 1536, 24},
    {121, 100 * KB, 99 * KB, KB, 128, 1536, 24},
};

unsigned Architecture::blocksPerSM(uint64_t SharedBytes, uint64_t Threads) const {
  if (SharedBytes > MaxBytesPerBlock || Threads == 0)
    return 0;
  const uint64_t Occupied = llvm::alignTo(SharedBytes + ReservedPerBlock, Granule);
  const uint64_t ByMemory = Occupied == 0 ? MaxBlocksPerSM : BytesPerSM / Occupied;
  return std::min(
      {ByMemory, MaxThreadsPerSM / llvm::alignTo(Threads, 32), uint64_t{MaxBlocksPerSM}});
}

llvm::ArrayRef<Architecture> allArchitectures() { return Table; }

const Architecture *findArchitecture(llvm::StringRef Name) {
  unsigned Capability = 0;
  if (!(Name.consume_front("sm_") || Name.consume_front("compute_")) ||
      Name.rtrim("af").getAsInteger(10, Capability))
    return nullptr;
  const auto *Row = std::ranges::find(Table, Capability, &Architecture::Capability);
  return Row == std::end(Table) ? nullptr : Row;
}

const Architecture &roomiestArchitecture(llvm::ArrayRef<std::string> Targets) {
  const Architecture &OfAll = *std::ranges::max_element(Table, {}, &Architecture::MaxBytesPerBlock);
  const Architecture *Best = nullptr;
  for (const std::string &Target : Targets) {
    const Architecture *Row = findArchitecture(Target);
    if (!Row)
      return OfAll;
    if (!Best || Row->MaxBytesPerBlock > Best->MaxBytesPerBlock)
      Best = Row;
  }
  return Best ? *Best : OfAll;
}

} // namespace smem
