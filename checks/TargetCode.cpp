#include "checks/TargetCode.h"
#include "checks/frontend/dialect/MissingHeaders.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/lowering/PassDependence.h"
#include "checks/frontend/lowering/Symbols.h"
#include "checks/link/Distil.h"
#include "checks/link/Link.h"
#include "checks/model/Profile.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/StringSet.h"

namespace smem {

TargetCode::TargetCode(ParsedFile &Parsed, TargetRequest Asked, Parsers &Parsing,
                       llvm::ArrayRef<Edit> Edits)
    : Parsed(Parsed), Request(std::move(Asked)),
      Kernels(findKernels(
          Parsed, Request.Target, Request.Selection,
          [&](const Symbol &Called) { return Parsing.findHelper(Called, Request.Target); })),
      Others(Parsing.Others) {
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
  WithSharedMemory.insert_range(WithShared);
  const auto FindResult = [&](const clang::FunctionDecl &Called) {
    return Parsing.findResult(symbolOf(Called), Request.Target);
  };
  InDevicePass.emplace(Parsed.ast(), WithShared, Plain, Parsed.errorPlaces(), FindResult);
  const bool HasLaunchesToCheck =
      !WithShared.empty() ||
      llvm::any_of(Plain, [&](const auto *Kernel) { return !ownRoutesTo(*Kernel).empty(); });
  if (HasLaunchesToCheck && (Request.HasPlaceholders || hasLostLaunch()))
    HostParse = Parsing.forHostWithPlaceholders(Parsed, Request.Target, Edits);
  else if (HasLaunchesToCheck &&
           PassDependence(Parsed).affectsLaunches(InDevicePass->functionsRead()))
    HostParse = Parsing.forHost(Request.Target, Edits);
  if (HostParse)
    readHostPass(WithShared, Plain, FindResult);
  profileEndOf("launches");
}

TargetCode::~TargetCode() = default;

bool TargetCode::hasLostLaunch() const {
  if (!lacksOthersHeaders(Parsed.facts(), Request.HasToolkit) ||
      llvm::none_of(Parsed.errors(), std::mem_fn(&ParseError::lacksName)))
    return false;
  llvm::StringSet<> Unlaunched;
  for (const FoundKernel &Kernel : Kernels)
    if (!Kernel.Instances.empty() &&
        llvm::all_of(Kernel.Instances, [&](const KernelInstance &Each) {
          return ownRoutesTo(*Each.Definition).empty();
        }))
      Unlaunched.insert(Kernel.Instances.front().Definition->getNameAsString());
  return !Unlaunched.empty() &&
         llvm::any_of(Parsed.facts().UserFiles, [&](const std::string &File) {
           const llvm::ArrayRef<RawToken> Tokens = Parsed.text().wholeOf(File).Tokens;
           return std::ranges::adjacent_find(
                      Tokens, [&](const RawToken &Name, const RawToken &Next) {
                        return Next.Text.starts_with('<') && Unlaunched.contains(Name.Text);
                      }) != Tokens.end();
         });
}

void TargetCode::readHostPass(const Definitions &WithShared, const Definitions &Plain,
                              ResultFinder FindResult) {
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
                     HostParse->errorPlaces(), FindResult);
}

std::vector<Route> TargetCode::ownRoutesTo(const clang::FunctionDecl &Kernel) const {
  std::vector<Route> Routes = InDevicePass->routesTo(Kernel);
  if (!InHostPass)
    return Routes;
  std::erase_if(Routes, [](const Route &Way) { return !Way.Written.IsFromDevice; });
  if (const clang::FunctionDecl *Same = HostKernels.lookup(kernelSymbol(Kernel)))
    llvm::copy_if(InHostPass->routesTo(*Same), std::back_inserter(Routes),
                  [](const Route &Way) { return !Way.Written.IsFromDevice; });
  return Routes;
}

const OutsideUses *TargetCode::outsideUsesOf(const clang::FunctionDecl &Kernel) const {
  if (!Others || !isOfferedToOtherFiles(Kernel))
    return nullptr;
  // Asking reads every file of the project, which would cost a small program most of its time.
  const clang::FunctionDecl *Pattern = Kernel.getTemplateInstantiationPattern();
  const bool HasPrototype = !(Pattern ? Pattern : &Kernel)->isFirstDecl();
  if (!HasPrototype && (!WithSharedMemory.contains(&Kernel) ||
                        (InDevicePass->startsAtMain() && Kernel.isReferenced())))
    return nullptr;
  return &Others->usesOf(symbolOf(Kernel));
}

std::vector<Launch> TargetCode::launchesOf(const clang::FunctionDecl &Kernel, Callers From) const {
  std::vector<Route> Routes = ownRoutesTo(Kernel);
  if (const OutsideUses *Uses = outsideUsesOf(Kernel)) {
    std::vector<StandingOptIn> OptIns = Uses->Seen.OptIns;
    if (!Uses->Seen.Routes.empty())
      llvm::append_range(OptIns, (InHostPass ? InHostPass : InDevicePass)->optIns());
    for (const Route &Way : Uses->Seen.Routes)
      if (WithSharedMemory.contains(&Kernel) || Way.Written.DynamicBytes.Value.asConstant() != 0)
        Routes.push_back(Way);
    for (Route &Way : Routes)
      addStandingOptIns(Way, OptIns);
  }
  if (Others && From == Callers::Read)
    for (const Route &Way : std::exchange(Routes, {}))
      llvm::append_range(Routes, throughCallers(Way, [&](const Symbol &Entry) -> auto & {
                           return Others->usesOf(Entry);
                         }));
  return distilLaunches(std::move(Routes));
}

std::vector<std::string> TargetCode::entriesOf(const FoundKernel &Kernel) const {
  std::set<std::string> Names;
  for (const KernelInstance &Instance : Kernel.Instances)
    Names.merge(InDevicePass->entriesOf(*Instance.Definition));
  return {Names.begin(), Names.end()};
}

std::vector<std::string> TargetCode::unreadLaunchersOf(const clang::FunctionDecl &Kernel) const {
  const OutsideUses *Uses = outsideUsesOf(Kernel);
  return Uses ? Uses->Unread : std::vector<std::string>();
}

} // namespace smem
