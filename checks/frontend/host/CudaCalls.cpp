#include "checks/frontend/host/CudaCalls.h"
#include "checks/frontend/host/Types.h"
#include "checks/model/Architecture.h"
#include "llvm/ADT/StringSwitch.h"

namespace smem::host {

using namespace clang;

bool isCudaStatus(QualType Type) {
  const StringRef Name = nameOf(Type->getAsEnumDecl());
  return Name == "cudaError" || Name == "cudaError_enum" || Name == "cudaError_t" ||
         Name == "CUresult";
}

CudaRole cudaRoleOf(const FunctionDecl &Function) {
  StringRef Name = nameOf(&Function);
  if (!Name.starts_with("cu") || !isCudaStatus(Function.getReturnType()))
    return CudaRole::None;
  Name.consume_back("_ptsz");
  Name.consume_back("_v2");
  return llvm::StringSwitch<CudaRole>(Name)
      .Cases({"cudaLaunchKernel", "cudaLaunchCooperativeKernel"}, CudaRole::Launch)
      .Case("cudaLaunchKernelEx", CudaRole::LaunchConfigured)
      .Cases({"cudaLaunchKernelExC", "cuLaunchKernelEx"}, CudaRole::LaunchWithArray)
      .Cases({"cuLaunchKernel", "cuLaunchCooperativeKernel"}, CudaRole::DriverLaunch)
      .Cases({"cudaGraphAddKernelNode", "cudaGraphKernelNodeSetParams",
              "cudaGraphExecKernelNodeSetParams", "cudaGraphAddNode", "cudaGraphNodeSetParams",
              "cudaGraphExecNodeSetParams", "cuGraphAddNode", "cuGraphNodeSetParams",
              "cuGraphExecNodeSetParams", "cuGraphAddKernelNode", "cuGraphKernelNodeSetParams",
              "cuGraphExecKernelNodeSetParams"},
             CudaRole::GraphNode)
      .Cases({"cudaFuncSetAttribute", "cudaKernelSetAttributeForDevice", "cuFuncSetAttribute"},
             CudaRole::OptIn)
      .Case("cuKernelSetAttribute", CudaRole::DriverOptIn)
      .Cases({"cudaGetFuncBySymbol", "cudaGetKernel", "cuKernelGetFunction"},
             CudaRole::KernelByAddress)
      .Cases({"cuModuleGetFunction", "cuLibraryGetKernel", "cudaLibraryGetKernel"},
             CudaRole::KernelByName)
      .Cases(
          {"cudaMalloc", "cudaMallocManaged", "cudaMallocAsync", "cudaMallocHost", "cudaHostAlloc"},
          CudaRole::Allocate)
      .Case("cuTensorMapEncodeTiled", CudaRole::EncodeTensorMap)
      .Cases({"cudaDeviceGetAttribute", "cuDeviceGetAttribute"}, CudaRole::DeviceAttribute)
      .StartsWith("cudaOccupancyMaxPotentialBlockSize", CudaRole::BestBlockSize)
      .StartsWith("cudaOccupancyMaxActiveBlocksPerMultiprocessor", CudaRole::ActiveBlocks)
      .Default(CudaRole::None);
}

std::optional<PropertyRange> devicePropertyRange(StringRef Name, StringRef Target) {
  // The runtime's and the driver's enumerators differ only in prefix, case and underscores.
  std::string Plain = Name.lower();
  llvm::erase(Plain, '_');
  StringRef Key = Plain;
  Key.consume_front("cudadevattr");
  Key.consume_front("cudeviceattribute");

  const auto OfGpu = [&](uint64_t (*Property)(const Architecture &), bool NamesTarget = false) {
    PropertyRange Range;
    for (const Architecture &Gpu : allArchitectures())
      Range.ByGpu.push_back(static_cast<int64_t>(Property(Gpu)));
    Range.Min = std::ranges::min(Range.ByGpu);
    Range.Max = std::ranges::max(Range.ByGpu);
    if (NamesTarget)
      Range.OnTarget = Property(roomiestArchitecture(Target.str()));
    return Range;
  };
  const auto Default = static_cast<int64_t>(DefaultBlockLimit);
  return llvm::StringSwitch<std::optional<PropertyRange>>(Key)
      .Case("warpsize", PropertyRange{32, 32})
      .Cases({"maxthreadsperblock", "maxblockdimx", "maxblockdimy"}, PropertyRange{1024, 1024})
      .Cases({"sharedmemperblock", "maxsharedmemoryperblock"}, PropertyRange{Default, Default})
      .Cases({"sharedmemperblockoptin", "maxsharedmemoryperblockoptin"},
             OfGpu([](const Architecture &Gpu) { return Gpu.MaxBytesPerBlock; }))
      .Cases({"sharedmempermultiprocessor", "maxsharedmemorypermultiprocessor"},
             OfGpu([](const Architecture &Gpu) { return Gpu.BytesPerSM; }))
      .Case("reservedsharedmemperblock",
            OfGpu([](const Architecture &Gpu) { return Gpu.ReservedPerBlock; }))
      .Case("maxthreadspermultiprocessor",
            OfGpu([](const Architecture &Gpu) { return uint64_t{Gpu.MaxThreadsPerSM}; }))
      .Case("multiprocessorcount", PropertyRange{1, 256})
      .Cases({"major", "computecapabilitymajor"},
             OfGpu([](const Architecture &Gpu) { return uint64_t{Gpu.Capability / 10}; }, true))
      .Cases({"minor", "computecapabilityminor"},
             OfGpu([](const Architecture &Gpu) { return uint64_t{Gpu.Capability % 10}; }, true))
      .Cases({"maxgridsize", "maxgriddimx"}, PropertyRange{65535, INT32_MAX})
      .Case("maxthreadsdim", PropertyRange{1024, 1024})
      .Default(std::nullopt);
}

} // namespace smem::host
