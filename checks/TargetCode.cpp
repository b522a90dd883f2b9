#include "checks/TargetCode.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/lowering/KernelSymbol.h"
#include "checks/frontend/lowering/PassDependence.h"
#include "checks/model/Profile.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace smem {

static auto errorPlacesOf(const ParsedFile &Parsed) {
  return llvm::map_to_vector(Parsed.errors(), [](const ParseError &Error) { return Error.Where; });
}

TargetCode::TargetCode(ParsedFile &Parsed, TargetRequest Asked, HostParser ParseForHost)
    : Parsed(Parsed), Request(std::move(Asked)),
      Kernels(findKernels(Parsed, Request.Target, Request.Selection)) {
  for (const FoundKernel &Kernel : Kernels) {
    Families += Kernel.Instances.empty() ? 0 : 1;
    FamiliesInUse += Kernel.Instances.empty() || Kernel.isGuessed() ? 0 : 1;
  }
  profileEndOf("kernels");
  std::erase_if(Kernels, [&](const FoundKernel &Kernel) {
    return !Request.OnlyKernels.empty() && !Request.OnlyKernels.contains(Kernel.Name);
  });
  Definitions WithShared;
  Definitions Plain;
  for (const FoundKernel &Kernel : Kernels) {
    for (const KernelInstance &Instance : Kernel.Instances)
      WithShared.push_back(Instance.Definition);
    llvm::append_range(Plain, Kernel.PlainInstances);
  }
  InDevicePass.emplace(Parsed.ast(), WithShared, Plain, errorPlacesOf(Parsed));
  const bool HasLaunchesToCheck =
      !WithShared.empty() ||
      llvm::any_of(Plain, [&](const auto *Kernel) { return !launchesOf(*Kernel).empty(); });
  if (HasLaunchesToCheck && PassDependence(Parsed).affectsLaunches(InDevicePass->functionsRead()))
    HostParse = ParseForHost();
  if (HostParse)
    readHostPass(WithShared, Plain);
  profileEndOf("launches");
}

TargetCode::~TargetCode() = default;

void TargetCode::readHostPass(const Definitions &WithShared, const Definitions &Plain) {
  for (const clang::FunctionDecl *Kernel : kernelDefinitions(*HostParse))
    HostKernels[kernelSymbol(*Kernel)] = Kernel;
  const auto CounterpartsOf = [&](const Definitions &OnDevice) {
    Definitions OnHost;
    for (const clang::FunctionDecl *Kernel : OnDevice)
      if (const clang::FunctionDecl *Same = HostKernels.lookup(kernelSymbol(*Kernel)))
        OnHost.push_back(Same);
    return OnHost;
  };
  InHostPass.emplace(HostParse->ast(), CounterpartsOf(WithShared), CounterpartsOf(Plain),
                     errorPlacesOf(*HostParse));
}

std::vector<Launch> TargetCode::launchesOf(const clang::FunctionDecl &Kernel) const {
  std::vector<Launch> Launches = InDevicePass->launchesOf(Kernel);
  if (!InHostPass)
    return Launches;
  std::erase_if(Launches, [](const Launch &Source) { return !Source.IsFromDevice; });
  if (const clang::FunctionDecl *Same = HostKernels.lookup(kernelSymbol(Kernel)))
    llvm::copy_if(InHostPass->launchesOf(*Same), std::back_inserter(Launches),
                  [](const Launch &Source) { return !Source.IsFromDevice; });
  return Launches;
}

} // namespace smem
