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
              "cudaGraphExecKernelNodeSetParams", "cudaGraphAddNode", "cuGraphAddKernelNode",
              "cuGraphKernelNodeSetParams", "cuGraphExecKernelNodeSetParams"},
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

  const Architecture &Roomiest = roomiestArchitecture({});
  const unsigned Capability = roomiestArchitecture(Target.str()).Capability;
  const auto Default = static_cast<int64_t>(DefaultBlockLimit);
  return llvm::StringSwitch<std::optional<PropertyRange>>(Key)
      .Case("warpsize", PropertyRange{32, 32})
      .Cases({"maxthreadsperblock", "maxblockdimx", "maxblockdimy"}, PropertyRange{1024, 1024})
      .Cases({"sharedmemperblock", "maxsharedmemoryperblock"}, PropertyRange{Default, Default})
      .Cases({"sharedmemperblockoptin", "maxsharedmemoryperblockoptin"},
             PropertyRange{Default, static_cast<int64_t>(Roomiest.MaxBytesPerBlock)})
      .Cases({"sharedmempermultiprocessor", "maxsharedmemorypermultiprocessor"},
             PropertyRange{65536, static_cast<int64_t>(Roomiest.BytesPerSM)})
      .Case("reservedsharedmemperblock", PropertyRange{0, 1024})
      .Case("maxthreadspermultiprocessor", PropertyRange{1024, 2048})
      .Case("multiprocessorcount", PropertyRange{1, 256})
      .Cases({"major", "computecapabilitymajor"}, PropertyRange{5, 12, Capability / 10})
      .Cases({"minor", "computecapabilityminor"}, PropertyRange{0, 9, Capability % 10})
      .Cases({"maxgridsize", "maxgriddimx"}, PropertyRange{65535, INT32_MAX})
      .Case("maxthreadsdim", PropertyRange{1024, 1024})
      .Default(std::nullopt);
}

} // namespace smem::host
