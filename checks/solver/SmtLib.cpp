#include "checks/solver/SmtLib.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

namespace smem {

using enum TermKind;

/// Over the integers, each bit of a bitwise operation costs two divisions.
static constexpr unsigned MaxBitsSpelledOut = 11;

std::optional<int64_t> Solution::valueOf(Term Unknown) const {
  const auto Found = std::ranges::find(Values, Unknown, &std::pair<Term, int64_t>::first);
  return Found == Values.end() ? std::nullopt : std::optional(Found->second);
}

static bool isBitwise(Term Part) { return Part->Kind >= BitAnd && Part->Kind <= BitXor; }

/// The low bits in which both operands may have a one.
static unsigned commonBits(Term Part) {
  unsigned Bits = UINT_MAX;
  for (const Term Side : Part->Operands)
    if (Side->Range.Min >= 0)
      Bits = std::min(Bits, Side->Range.magnitudeBits());
  return Bits;
}

static bool isUnknown(Term Part) { return Part->Kind == Variable || Part->Kind == Application; }

static bool isOnlyBounded(Term Part) {
  return isBitwise(Part) && commonBits(Part) > MaxBitsSpelledOut;
}

SmtQuery::SmtQuery(Term Condition) {
  add(Condition);
  Interval All = Condition->Range;
  for (const Term Part : Parts)
    All = All.hull(Part->Range);
  Width = All.magnitudeBits() + 2;
}

void SmtQuery::add(Term Part) {
  if (Names.contains(Part.node()))
    return;
  if (isUnknown(Part))
    Unknowns.push_back(Part);
  else
    for (const Term Operand : Part->Operands)
      add(Operand);
  const bool Divides = Part->Kind == Quotient || Part->Kind == Remainder;
  IsNonlinear |= Part->Kind == Product || (Divides && !Part->Operands[1].isConstant());
  HasBitwise |= isBitwise(Part);
  IsExactOverIntegers &= !isOnlyBounded(Part);
  Names[Part.node()] = Parts.size();
  Parts.push_back(Part);
}

namespace {

/// Over bit-vectors of one width, in which nothing overflows, or with no width over the integers.
class Printer {
public:
  Printer(const llvm::DenseMap<const TermNode *, unsigned> &Names, unsigned Bits)
      : Names(Names), Bits(Bits) {}

  std::string name(Term Part) const { return "t" + std::to_string(Names.lookup(Part.node())); }
  std::string sort() const { return Bits != 0 ? "(_ BitVec " + std::to_string(Bits) + ")" : "Int"; }

  std::string condition(Term Part) const {
    return Part->isLogical() ? name(Part) : call("=", {integer(Part), number(1)});
  }

  std::string rangeOf(Term Part) const {
    std::string Text =
        atMost(number(Part->Range.Min), name(Part)) + atMost(name(Part), number(Part->Range.Max));
    if (Part->Kind == Application || Part->Kind == Variable)
      return Text;
    // All that is said of a bitwise operation on many bits.
    const std::string Left = integer(Part->Operands[0]);
    const std::string Right = integer(Part->Operands[1]);
    const std::string Most = Part->Kind == BitAnd
                                 ? llvm::formatv("(ite (< {0} {1}) {0} {1})", Left, Right).str()
                                 : call("+", {Left, Right});
    return Text +
           call("or", {call("<", {Left, "0"}), call("<", {Right, "0"}), atMost(name(Part), Most)});
  }

  std::string definition(Term Part) const {
    const auto Operand = [&](unsigned Index) { return integer(Part->Operands[Index]); };
    llvm::SmallVector<std::string> Operands;
    switch (Part->Kind) {
    case Sum:
      Operands.push_back(number(Part->Constant));
      for (const auto [Index, Times] : llvm::enumerate(Part->Coefficients))
        Operands.push_back(Times == 1 ? Operand(Index)
                                      : call(pick("*", "bvmul"), {number(Times), Operand(Index)}));
      return call(pick("+", "bvadd"), Operands);
    case Product:
    case And:
      for (const Term Each : Part->Operands)
        Operands.push_back(Part->Kind == And ? condition(Each) : integer(Each));
      return call(Part->Kind == And ? "and" : pick("*", "bvmul"), Operands);
    case Quotient:
    case Remainder:
      return Bits != 0 ? divideVectors(Part) : divideIntegers(Part);
    case Select:
      return call("ite", {condition(Part->Operands[0]), Operand(1), Operand(2)});
    case IsNonNegative:
      return atMost(number(0), Operand(0));
    case IsZero:
      return call("=", {Operand(0), number(0)});
    case Not:
      return call("not", condition(Part->Operands[0]));
    default:
      return Bits == 0 ? spellOutBits(Part)
                       : call(Part->Kind == BitAnd  ? "bvand"
                              : Part->Kind == BitOr ? "bvor"
                                                    : "bvxor",
                              {Operand(0), Operand(1)});
    }
  }

private:
  static std::string call(llvm::StringRef Function, llvm::ArrayRef<std::string> Operands) {
    return "(" + Function.str() + " " + llvm::join(Operands, " ") + ")";
  }

  llvm::StringRef pick(llvm::StringRef OnIntegers, llvm::StringRef OnVectors) const {
    return Bits != 0 ? OnVectors : OnIntegers;
  }

  std::string number(int64_t Value) const { return number(Number(Value)); }
  std::string number(const Number &Value) const {
    if (Value < 0)
      return call(pick("-", "bvneg"), number(-Value));
    std::string Digits;
    llvm::raw_string_ostream Stream(Digits);
    Value.print(Stream);
    return Bits != 0 ? "(_ bv" + Digits + " " + std::to_string(Bits) + ")" : Digits;
  }

  std::string integer(Term Part) const {
    if (Part.isConstant())
      return number(Part->Constant);
    return Part->isLogical() ? call("ite", {name(Part), number(1), number(0)}) : name(Part);
  }

  std::string atMost(const std::string &Left, const std::string &Right) const {
    return call(pick("<=", "bvsle"), {Left, Right});
  }

  std::string divideIntegers(Term Part) const {
    const Term Dividend = Part->Operands[0];
    const Number &Divisor = Part->Operands[1]->Constant;
    // A value that wraps round at most once needs only a comparison.
    if (Part->Kind == Remainder && Part->Operands[1].isConstant() && Divisor > 0)
      if (const Number Edge = floorDiv(Dividend->Range.Max, Divisor) * Divisor;
          Dividend->Range.Min >= Edge - Divisor)
        return llvm::formatv("(- {0} (ite (< {0} {1}) {2} {1}))", integer(Dividend), number(Edge),
                             number(Edge - Divisor));
    return call(Part->Kind == Quotient ? "div" : "mod",
                {integer(Dividend), integer(Part->Operands[1])});
  }

  std::string divideVectors(Term Part) const {
    const std::string Dividend = integer(Part->Operands[0]);
    const Term By = Part->Operands[1];
    if (const unsigned Shift = By->Range.magnitudeBits() - 1;
        By.isConstant() && By->Constant > 0 && By->Constant == powerOfTwo(Shift))
      return Part->Kind == Quotient ? call("bvashr", {Dividend, number(Shift)})
                                    : call("bvand", {Dividend, number(By->Constant - 1)});
    const std::string Rest = llvm::formatv("(bvsmod {0} (ite (bvslt {1} {2}) (bvneg {1}) {1}))",
                                           Dividend, integer(By), number(0));
    return Part->Kind == Remainder ? Rest
                                   : call("bvsdiv", {call("bvsub", {Dividend, Rest}), integer(By)});
  }

  std::string spellOutBits(Term Part) const {
    const std::string Left = integer(Part->Operands[0]);
    const std::string Right = integer(Part->Operands[1]);
    std::string Common = "(+ 0";
    for (unsigned Bit = 0; Bit < commonBits(Part); ++Bit)
      Common += llvm::formatv(" (ite (and (>= (mod {0} {3}) {2}) (>= (mod {1} {3}) {2})) {2} 0)",
                              Left, Right, 1U << Bit, 2U << Bit);
    Common += ")";
    return Part->Kind == BitAnd ? Common
                                : llvm::formatv("(- (+ {0} {1}) (* {2} {3}))", Left, Right,
                                                Part->Kind == BitOr ? 1 : 2, Common)
                                      .str();
  }

  const llvm::DenseMap<const TermNode *, unsigned> &Names;
  unsigned Bits;
};

} // namespace

std::string SmtQuery::script(unsigned Bits, uint64_t Limit) const {
  const Printer Print(Names, Bits);
  std::string Declarations;
  std::string Definitions;
  std::string Ranges;
  size_t Depth = 0;
  for (const Term Part : Parts) {
    if (isUnknown(Part) || (Bits == 0 && isOnlyBounded(Part))) {
      Declarations += "(declare-const " + Print.name(Part) + " " + Print.sort() + ")";
      Ranges += Print.rangeOf(Part);
    } else if (!Part.isConstant()) {
      Definitions += "(let ((" + Print.name(Part) + " " + Print.definition(Part) + "))";
      ++Depth;
    }
  }
  std::string Wanted;
  for (const Term Unknown : Unknowns)
    Wanted += " " + Print.name(Unknown);
  // Z3 does not count the work of its Hermite cuts, which can take a minute.
  return llvm::formatv("(set-option :smt.arith.enable_hnf false)"
                       "(set-option :rlimit {0}){1}\n(assert {2}(and {3} {4}){5})\n"
                       "(check-sat-using {6})(get-info :rlimit)(get-value ({7}))",
                       Limit, Declarations, Definitions, Ranges, Print.condition(Parts.back()),
                       std::string(Depth, ')'), Bits != 0 ? "qfbv" : "smt", Wanted);
}

/// Takes `12`, `(- 12)`, `#x0c` or `#b1100` from the front. What is too large is cut short.
static int64_t consumeValue(llvm::StringRef &Text) {
  const bool IsNegative = Text.consume_front("(- ");
  const unsigned DigitBits = Text.consume_front("#x") ? 4 : Text.consume_front("#b") ? 1 : 0;
  const llvm::StringRef Digits = Text.take_while(llvm::isHexDigit);
  llvm::APInt Value;
  Digits.getAsInteger(DigitBits != 0 ? 1U << DigitBits : 10, Value);
  if (DigitBits != 0 && !Digits.empty())
    Value = Value.zextOrTrunc(DigitBits * Digits.size()).sextOrTrunc(64);
  const uint64_t Low = Value.zextOrTrunc(64).getZExtValue();
  return static_cast<int64_t>(IsNegative ? -Low : Low);
}

Solution SmtQuery::read(llvm::StringRef Reply, uint64_t &Work) const {
  // Anything before the answer is an error, after which the answer is to another question.
  const llvm::StringRef Said = Reply.split('\n').first;
  Solution Found{Said == "sat"     ? Satisfiability::Satisfiable
                 : Said == "unsat" ? Satisfiability::Unsatisfiable
                                   : Satisfiability::Unknown};
  Reply = Reply.split("(:rlimit ").second;
  Work += consumeValue(Reply);
  for (size_t Index = 0; Found.exists() && Index < Unknowns.size(); ++Index) {
    Reply = Reply.split("(t").second.drop_while(llvm::isDigit).ltrim();
    if (Reply.empty())
      return {};
    Found.Values.emplace_back(Unknowns[Index], consumeValue(Reply));
  }
  return Found;
}

} // namespace smem
