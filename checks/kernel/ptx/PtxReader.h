// Reads the text of an inline-PTX statement. Knows the syntax, and no instruction.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace smem {

struct PtxOperand {
  /// One term; several for `{a, b}`, `d|p`, `a+4` and `[a+4]`. A term is `$N`, a name or a
  /// number. Of a tensor address `[map, {x, y}]` only the map is kept.
  llvm::SmallVector<std::string, 2> Terms;
  bool IsAddress = false;
  bool IsSum = false;
  bool IsNegated = false;
};

struct PtxStatement {
  enum class Form : uint8_t { Instruction, Label, Registers };

  Form Kind = Form::Instruction;
  std::string Name; ///< The dotted opcode, or the label.
  std::optional<PtxOperand> Predicate;
  std::vector<PtxOperand> Operands; ///< Or the registers that are declared.
  bool OutlivesText = false;        ///< Registers in a scope that the text does not close.
};

/// Takes LLVM's form of the text, with `$0` for `%0`. Empty if it is not well-formed.
std::optional<std::vector<PtxStatement>> readPtx(llvm::StringRef Text);

} // namespace smem
