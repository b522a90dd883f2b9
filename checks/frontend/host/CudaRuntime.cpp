// CUDA calls: opt-ins and queries. Each succeeds.
#include "checks/frontend/dialect/SourcePlaces.h"
#include "checks/frontend/dialect/Spelling.h"
#include "checks/frontend/host/Interpreter.h"
#include "checks/frontend/lowering/Symbols.h"
#include "clang/Basic/TargetInfo.h"

namespace smem::host {

using namespace clang;

/// `cudaFuncAttributeMaxDynamicSharedMemorySize` and its twin in the driver API.
static constexpr int64_t MaxDynamicBytesAttribute = 8;

/// `cudaFuncAttributeRequiredClusterWidth`, which height and depth follow.
static constexpr int64_t ClusterWidthAttribute = 11;
/// By `CUtensorMapDataType`, without the packed types.
static constexpr std::array<int64_t, 13> TensorElementBytes{1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
static constexpr int64_t MaxTensorRank = 5;
/// A map is opaque, so we keep its box's bytes in its first word, and this in its second.
static constexpr int64_t TensorMapTag = 0x7E45'0B0C;

void Interpreter::encodeTensorMap(const Call &Made) {
  constexpr size_t Box = 6, Strides = 7, Interleave = 8;
  if (Made.Written.size() <= Interleave)
    return;
  const auto Type = static_cast<uint64_t>(valueOf(Made, 1).asConstant().value_or(-1));
  const int64_t Rank = valueOf(Made, 2).asConstant().value_or(0);
  bool IsKnown = Type < TensorElementBytes.size() && Rank >= 1 && Rank <= MaxTensorRank &&
                 valueOf(Made, Interleave).asConstant() == 0;
  HostExpr Bytes = HostExpr::constant(IsKnown ? TensorElementBytes[Type] : 0);
  for (int64_t Axis = 0; IsKnown && Axis < Rank; ++Axis) {
    const auto Entry = [&](size_t Array) {
      return Heap.load(Heap.advance(valueOf(Made, Array), HostExpr::constant(Axis * 4)), 4);
    };
    const Value Side = Entry(Box);
    IsKnown = Side.as<HostExpr>() && Entry(Strides).asConstant() == 1;
    if (IsKnown)
      Bytes = HostExpr::binary(HostOp::Multiply, Bytes, *Side.as<HostExpr>());
  }
  Heap.store(valueOf(Made, 0), 8, Bytes);
  Heap.store(Heap.advance(valueOf(Made, 0), HostExpr::constant(8)), 8,
             HostExpr::constant(IsKnown ? TensorMapTag : 0));
}

std::optional<HostExpr> Interpreter::boxBytesOf(const Value &Map) {
  const Value Bytes = Heap.load(Map, 8);
  if (Heap.load(Heap.advance(Map, HostExpr::constant(8)), 8).asConstant() != TensorMapTag ||
      !Bytes.as<HostExpr>())
    return std::nullopt;
  return *Bytes.as<HostExpr>();
}

void Interpreter::requireCluster(const Value &Kernel, size_t Axis, const HostValue &Side) {
  if (const auto *Target = Kernel.as<Callable>()) {
    const HostValue One{HostExpr::constant(1), ""};
    RequiredCluster &Required =
        RequiredClusters.try_emplace(Target->Function, RequiredCluster{{One, One, One}, {}})
            .first->second;
    Required.Shape[Axis] = Side;
    Required.When = Heap.Now.Taken;
  }
}

void Interpreter::recordOptIn(const Value &Kernel, const std::optional<HostValue> &Bytes,
                              const Expr &Site) {
  forEachCase(Kernel, [&](const Value &Case) {
    TracedOptIn Made{Case.as<Callable>() ? Case.as<Callable>()->Function : nullptr,
                     Bytes,
                     userLocation(stackAt(Site)),
                     {}};
    for (const Activation &Caller : Frames)
      Made.Callers.push_back(Caller.Function);
    Heap.Now.OptInsMade.resize(Result.OptIns.size());
    Heap.Now.OptInsMade.push_back(HostExpr::constant(1));
    Result.OptIns.push_back(std::move(Made));
    return Value();
  });
}

Value Interpreter::deviceProperty(const Value &Held, StringRef Property, const std::string &Name) {
  const std::optional<PropertyRange> Range =
      devicePropertyRange(Property, AST.getTargetInfo().getTargetOpts().CPU);
  return Range ? Result.Unknowns.describe(Held, {.Name = Name,
                                                 .Min = Range->Min,
                                                 .Max = Range->Max,
                                                 .ByGpu = Range->ByGpu,
                                                 .IsDeviceProperty = true,
                                                 .OnTarget = Range->OnTarget})
               : Held;
}

static StringRef enumeratorWith(QualType Type, std::optional<int64_t> Number) {
  if (const EnumDecl *Enumeration = Type->getAsEnumDecl())
    for (const EnumConstantDecl *Enumerator : Enumeration->enumerators())
      if (Enumerator->getInitVal().tryExtValue() == Number)
        return nameOf(Enumerator);
  return "";
}

void Interpreter::modelQuery(const Call &Made, CudaRole Role) {
  const auto Answer = [&](size_t Index, const Value &Given) {
    Heap.store(Made.Arguments[Index], size(Made.Written[Index]->getType()->getPointeeType()),
               Given);
  };
  const auto Between = [&](const std::string &Name, int64_t Min, int64_t Max) {
    return Result.Unknowns.describe(
        Heap.fresh(), {.Name = Name, .Min = Min, .Max = Max, .IsDeviceProperty = true});
  };
  const std::string Name = spellPointee(AST, Made.Written[0]);
  switch (Role) {
  case CudaRole::Allocate:
    Answer(0, Heap.allocate(Unbounded));
    break;
  case CudaRole::KernelByAddress:
    Answer(0, valueOf(Made, 1));
    break;
  case CudaRole::KernelByName: {
    const auto *Symbol = dyn_cast<StringLiteral>(Made.Written.back()->IgnoreParenImpCasts());
    const auto *Named = llvm::find_if(Graph.kernels(), [&](const FunctionDecl *Kernel) {
      return Symbol && kernelSymbol(*Kernel) == Symbol->getBytes();
    });
    Answer(0, Named == Graph.kernels().end() ? Heap.fresh() : Callable{*Named, std::nullopt});
    break;
  }
  case CudaRole::DeviceAttribute: {
    const StringRef Property =
        enumeratorWith(Made.Written[1]->getType(), Made.Arguments[1].asConstant());
    Answer(0, deviceProperty(Value::derivedFrom(Property), Property, Name));
    break;
  }
  case CudaRole::BestBlockSize: {
    Answer(0, Between(Name, 1, 8192));
    const HostExpr Warps =
        Between(spellPointee(AST, Made.Written[1]) + " / 32", 1, 1024 / WarpSize);
    HostExpr Threads = HostExpr::binary(HostOp::Multiply, Warps, HostExpr::constant(WarpSize));
    if (Made.Written.size() > 4) {
      const HostExpr Limit = integerOf(Made.Arguments[4], *Made.Written[4]);
      Threads = HostExpr::select(Limit, HostExpr::min(Threads, Limit), Threads);
    }
    Answer(1, Threads);
    break;
  }
  default:
    Answer(0, Between(Name, 1, 32));
  }
}

std::optional<Value> Interpreter::modelCudaCall(const Call &Made) {
  const CudaRole Role = cudaRoleOf(*Made.Callee);
  if (Role == CudaRole::None || Made.Written.size() < 2)
    return std::nullopt;
  if (Role == CudaRole::Launch || Role == CudaRole::DriverLaunch) {
    launchByCall(Made, Role);
  } else if (Role == CudaRole::LaunchConfigured || Role == CudaRole::LaunchWithArray) {
    launchConfigured(Made, Role);
  } else if (Role == CudaRole::GraphNode) {
    launchGraphNode(Made);
  } else if (Role == CudaRole::EncodeTensorMap) {
    encodeTensorMap(Made);
  } else if (!isOptIn(Role)) {
    modelQuery(Made, Role);
  } else if (Made.Written.size() >= 3) {
    const size_t Attribute = Role == CudaRole::OptIn ? 1 : 0;
    const Expr &Written = *Made.Written[Attribute + 1];
    const auto Given = [&] {
      return HostValue{integerOf(valueOf(Made, Attribute + 1), Written), spell(AST, &Written)};
    };
    const Value Kernel = valueOf(Made, Role == CudaRole::OptIn ? 0 : 2);
    const int64_t Which = valueOf(Made, Attribute).asConstant().value_or(MaxDynamicBytesAttribute);
    if (Which == MaxDynamicBytesAttribute)
      recordOptIn(Kernel, Given(), *Made.Site);
    else if (Which >= ClusterWidthAttribute && Which < ClusterWidthAttribute + 3)
      requireCluster(Kernel, Which - ClusterWidthAttribute, Given());
  }
  return Value();
}

} // namespace smem::host
