#include "checks/kernel/ptx/PtxReader.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace smem {

namespace {

class Reader {
public:
  explicit Reader(StringRef Text) : Rest(Text) {}

  std::optional<std::vector<PtxStatement>> readAll() {
    std::vector<PtxStatement> Statements;
    llvm::SmallVector<size_t> Scopes; // The first statement of each that is open.
    while (true) {
      if (accept("{") || accept("$(")) {
        Scopes.push_back(Statements.size());
      } else if (accept("}") || accept("$)")) {
        for (PtxStatement &Inside :
             llvm::drop_begin(Statements, Scopes.empty() ? 0 : Scopes.pop_back_val()))
          Inside.OutlivesText = false;
      } else if (accept(".pragma")) {
        Rest = Rest.split('"').second.split('"').second;
      } else if (Rest.empty()) {
        return Statements;
      } else if (!accept(";") && !readStatement(Statements.emplace_back())) {
        return std::nullopt;
      }
    }
  }

private:
  void skipBlanks() {
    while (true) {
      Rest = Rest.ltrim();
      if (Rest.starts_with("//"))
        Rest = Rest.split('\n').second;
      else if (Rest.starts_with("/*"))
        Rest = Rest.split("*/").second;
      else
        return;
    }
  }

  bool accept(StringRef Token) {
    skipBlanks();
    return Rest.consume_front(Token);
  }

  std::string word() {
    skipBlanks();
    std::string Word;
    while (!Rest.empty()) {
      size_t Length = 1;
      if (Rest.consume_front("${")) { // `${0:r}` is an operand and `${:uid}` a unique number.
        const auto [Inside, After] = Rest.split('}');
        Word += "$" + Inside.split(':').first.str();
        Rest = After;
        continue;
      }
      if (Rest.starts_with("::"))
        Length = 2;
      else if (Rest.starts_with("$(") || Rest.starts_with("$)") || Rest.starts_with("$|") ||
               !(llvm::isAlnum(Rest.front()) || StringRef("_.%$").contains(Rest.front())))
        break;
      Word += Rest.take_front(Length);
      Rest = Rest.drop_front(Length);
    }
    return Word;
  }

  bool readTerm(PtxOperand &Operand) {
    const bool Negative = accept("-");
    const std::string Term = word();
    Operand.Terms.push_back(Negative ? "-" + Term : Term);
    return !Term.empty();
  }

  bool readSum(PtxOperand &Operand) {
    if (!readTerm(Operand))
      return false;
    while (accept("+") || Rest.starts_with("-")) {
      Operand.IsSum = true;
      if (!readTerm(Operand))
        return false;
    }
    return true;
  }

  bool readOperand(PtxOperand &Operand) {
    Operand.IsNegated = accept("!");
    if (accept("[")) {
      Operand.IsAddress = true;
      if (!readSum(Operand))
        return false;
      if (accept(","))
        Rest = Rest.drop_until([](char Next) { return Next == ']'; });
      return accept("]");
    }
    if (accept("{") || accept("$(")) {
      do {
        if (!readTerm(Operand))
          return false;
      } while (accept(","));
      if (!accept("}") && !accept("$)"))
        return false;
    } else if (!readSum(Operand)) {
      return false;
    }
    return !(accept("|") || accept("$|")) || readTerm(Operand);
  }

  bool atStatementEnd() {
    skipBlanks();
    return Rest.empty() || Rest.starts_with(";") || Rest.starts_with("}") || Rest.starts_with("$)");
  }

  /// `.reg .b32 a, b<4>;`, after its first word.
  bool readRegisters(PtxStatement &Statement) {
    Statement.Kind = PtxStatement::Form::Registers;
    Statement.OutlivesText = true;
    while (!atStatementEnd()) {
      const std::string Name = word();
      if (Name.empty())
        return false;
      if (Name.front() != '.')
        Statement.Operands.push_back({{Name}});
      if (accept("<") && (word().empty() || !accept(">")))
        return false;
      accept(",");
    }
    return true;
  }

  bool readStatement(PtxStatement &Statement) {
    if (accept("@") && !readOperand(Statement.Predicate.emplace()))
      return false;
    Statement.Name = word();
    if (StringRef(Statement.Name).starts_with(".reg"))
      return readRegisters(Statement);
    if (Statement.Name.empty() || Statement.Name.front() == '.')
      return false;
    if (accept(":")) {
      Statement.Kind = PtxStatement::Form::Label;
      return true;
    }
    // A modifier may stand apart from its opcode.
    for (skipBlanks(); Rest.starts_with("."); skipBlanks())
      Statement.Name += word();
    if (atStatementEnd())
      return true;
    do {
      if (!readOperand(Statement.Operands.emplace_back()))
        return false;
    } while (accept(","));
    return atStatementEnd();
  }

  StringRef Rest;
};

} // namespace

std::optional<std::vector<PtxStatement>> readPtx(StringRef Text) { return Reader(Text).readAll(); }

} // namespace smem
