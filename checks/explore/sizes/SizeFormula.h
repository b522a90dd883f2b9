// Sizes as formulas in a launch's block dimensions and scalar arguments, and their spelling.
#pragma once

#include "checks/model/Evidence.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <map>

namespace smem {

/// A block dimension or a scalar argument.
struct SizeInput {
  std::string InKernel; ///< As in `blockDim.x` or `params.rows`.
  std::string OnHost;   ///< Empty if the launch does not write it.
  std::string AsBlock;  ///< The block dimension that it is or equals; else empty.

  bool operator==(const SizeInput &) const = default;
};

/// `Factor` times the product of `Inputs` over `Divisor`, rounded up.
struct SizeTerm {
  int64_t Factor = 1;
  std::vector<SizeInput> Inputs;
  int64_t Divisor = 1;
};

/// A count of elements.
struct SizeFormula {
  std::vector<SizeTerm> Terms; ///< To be added up.
  std::string ElementType;     ///< Empty for bytes.
};

void forEachInput(llvm::MutableArrayRef<SizeFormula> Parts,
                  llvm::function_ref<void(SizeInput &)> Visit);

struct NamedConstant {
  std::string Name;
  int64_t Value = 0;
};

/// The words that may be used at some place in the source.
struct Vocabulary {
  bool OnHost = true;
  std::vector<NamedConstant> Constants;
  std::map<std::string, std::string> Types; ///< From `float` to `T`, inside a template.
  /// The place serves several instantiations, so a bare number may be right for only one.
  bool NumbersVary = false;
};

/// `Expression` as an operand of `*`: in parentheses, unless it needs none.
std::string asOperand(const std::string &Expression);

/// Both are empty if an input has no name there, or if there is nothing to spell.
std::optional<std::string> spellCount(const SizeFormula &Size, const Vocabulary &Words);
std::optional<std::string> spellBytes(llvm::ArrayRef<SizeFormula> Parts, const Vocabulary &Words);

} // namespace smem
