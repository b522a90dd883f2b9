// One instantiation of a kernel, lowered and ready to run.
#pragma once

#include "checks/model/Location.h"
#include "checks/model/TypeShape.h"
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>

namespace llvm {
class Function;
class GlobalVariable;
} // namespace llvm

namespace smem {

constexpr unsigned WarpSize = 32;
constexpr unsigned MaxBlockThreads = 1024;

using Dim3 = std::array<uint32_t, 3>;

constexpr Dim3 MaxBlockShape{MaxBlockThreads, MaxBlockThreads, 64};
constexpr Dim3 MaxGridShape{INT32_MAX, 65535, 65535};

inline uint64_t volume(const Dim3 &Shape) { return uint64_t{Shape[0]} * Shape[1] * Shape[2]; }

/// Of the thread or block with this linear index.
inline Dim3 coordinatesOf(uint32_t Index, const Dim3 &Shape) {
  return {Index % Shape[0], Index / Shape[0] % Shape[1], Index / Shape[0] / Shape[1]};
}

/// An access or a synchronisation of one instantiation, with calls inlined. Sites are numbered in
/// the order of the source.
using SiteId = uint16_t;
constexpr SiteId NoSite = UINT16_MAX;

struct SharedVariable {
  const llvm::GlobalVariable *Global = nullptr;
  std::string Name;
  std::string Type;        ///< As in `float[16][17]`.
  std::string ElementType; ///< As in `float`.
  Location Where;
  bool IsDynamic = false; ///< `extern`: it starts where the dynamic segment does.
  bool IsPointer = false; ///< It is a pointer or an array of them.
  uint64_t Size = 0;      ///< Zero if dynamic.
  uint64_t ElementSize = 1;
  std::vector<uint64_t> Extents; ///< Outermost first; zero for the open bound of a dynamic array.
  uint64_t Alignment = 1;
  uint64_t Offset = 0; ///< From the start of the block's shared memory.
  TypeShapePointer ElementShape;
};

/// A local pointer that may name part of a shared variable, as in `float *b = a + n`.
struct CarvingLocal {
  std::string Name;
  std::string ElementType;
  uint64_t ElementSize = 1;
  Location Where;
  bool FromCall = false; ///< Its value is the result of a call, such as an accessor's.
  TypeShapePointer ElementShape;
  bool IsReference = false; ///< It only gives names to the bytes, and makes no partition.
};

enum class ScalarKind : uint8_t { Integer, Boolean, Enumeration, Floating, Pointer };

/// A scalar parameter, or one scalar member of a structure passed by value.
struct ParameterField {
  std::string Name; ///< As the kernel would spell it: `n`, `params.rows`.
  unsigned Parameter = 0;
  uint64_t Offset = 0; ///< In bytes, within the parameter.
  unsigned Size = 0;
  ScalarKind Kind = ScalarKind::Integer;
  std::vector<int64_t> Enumerators;
};

struct Kernel {
  std::string Name;     ///< As reports give it: `Entry`, with its operator if it is a generic one.
  std::string Entry;    ///< The function's name, unqualified and without template arguments.
  std::string Instance; ///< With them, as in `reduce<float, 256>`.
  std::string Symbol;   ///< Joins the kernel to its launches.
  Location Where;
  bool GuessedTemplateArguments = false;
  int64_t CudaArch = 0; ///< The value of `__CUDA_ARCH__` that it was parsed under.

  /// With everything inlined that can be. Shares ownership of its module.
  std::shared_ptr<llvm::Function> Body;
  std::vector<SharedVariable> Variables; ///< Those in use, in declaration order.
  std::vector<CarvingLocal> Carvings;    ///< Indexed by the markers in `Body`.
  std::vector<ParameterField> Fields;
  std::string MainFile;
  std::set<std::string> SystemFiles; ///< Those that its code comes from.
  std::set<std::string> OtherProjectsFiles;

  uint64_t StaticBytes = 0; ///< Without the variables that nvcc removes, since nothing reads them.
  uint64_t DynamicAlignment = 16;
  uint64_t DynamicOffset = 0; ///< Past all the static variables, padded to `DynamicAlignment`.
  std::optional<uint32_t> MaxThreads; ///< From `__launch_bounds__`.
  std::optional<Dim3> BlockSize;      ///< From `__block_size__`.
  std::optional<Dim3> ClusterShape;   ///< From `__cluster_dims__` or `__block_size__`.
  std::optional<Dim3> CubBlock;       ///< The block that its cub collectives are built for.
  std::vector<int64_t> TemplateIntegers;
};

} // namespace smem
