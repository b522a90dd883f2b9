// The CUDA functions that launch a kernel or bear on a launch, and the device's properties.
#pragma once

#include "clang/AST/Decl.h"
#include <vector>

namespace smem::host {

enum class CudaRole : uint8_t {
  None,
  Launch,           ///< Kernel, grid, block, argument array, bytes.
  LaunchConfigured, ///< Configuration, kernel, the kernel's arguments.
  LaunchWithArray,  ///< Configuration, kernel, argument array.
  DriverLaunch,     ///< Kernel, three grid sides, three block sides, bytes, stream, argument array.
  GraphNode,        ///< One parameter points to a node's parameters.
  OptIn,            ///< Kernel, attribute, value.
  DriverOptIn,      ///< Attribute, value, kernel.
  KernelByAddress,  ///< Result, kernel.
  KernelByName,     ///< Result, module, name.
  EncodeTensorMap,  ///< Result, type, rank, address, sizes, strides, box, element strides.
  Allocate,
  DeviceAttribute,
  BestBlockSize,
  ActiveBlocks,
};

CudaRole cudaRoleOf(const clang::FunctionDecl &Function);

inline bool isLaunch(CudaRole Role) {
  return Role >= CudaRole::Launch && Role <= CudaRole::GraphNode;
}
inline bool isOptIn(CudaRole Role) {
  return Role == CudaRole::OptIn || Role == CudaRole::DriverOptIn;
}

/// Whether it is `cudaError_t` or `CUresult`.
bool isCudaStatus(clang::QualType Type);

struct PropertyRange {
  int64_t Min = 0;
  int64_t Max = 0;
  std::optional<int64_t> OnTarget;
  std::vector<int64_t> ByGpu; ///< On each of `allArchitectures`, if the architecture decides it.
};

/// Over all GPUs, for a member of `cudaDeviceProp` or an enumerator that names the same thing.
std::optional<PropertyRange> devicePropertyRange(llvm::StringRef Name, llvm::StringRef Target);

} // namespace smem::host
