#include "checks/explore/sizes/SizeFormula.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

void forEachInput(llvm::MutableArrayRef<SizeFormula> Parts,
                  llvm::function_ref<void(SizeInput &)> Visit) {
  for (SizeFormula &Part : Parts)
    for (SizeTerm &Term : Part.Terms)
      llvm::for_each(Term.Inputs, Visit);
}

std::string asOperand(const std::string &Expression) {
  int Depth = 0;
  for (size_t I = 0; I < Expression.size(); ++I) {
    const char C = Expression[I];
    Depth += (C == '(' || C == '[') ? 1 : (C == ')' || C == ']') ? -1 : 0;
    if (llvm::StringRef(Expression).substr(I).starts_with("->"))
      ++I;
    else if (Depth == 0 && llvm::StringRef("+-/%<>&|^?=").contains(C))
      return "(" + Expression + ")";
  }
  return Expression;
}

/// `Value` as a product of up to two of the program's constants. `Slack` lets the product be
/// larger by that much, since the last row of a padded tile is not touched to its end.
static std::optional<std::string> nameNumber(int64_t Value, int64_t Slack,
                                             llvm::ArrayRef<NamedConstant> Constants) {
  // Below this, a match is more likely chance than meaning.
  constexpr int64_t SmallestNamed = 3;
  if (Value < SmallestNamed)
    return std::nullopt;
  std::vector<NamedConstant> Products(Constants.begin(), Constants.end());
  for (const auto &[Index, Left] : llvm::enumerate(Constants))
    for (const NamedConstant &Right : Constants.drop_front(Index))
      Products.push_back({Left.Name + " * " + Right.Name, Left.Value * Right.Value});
  for (const NamedConstant &Constant : Constants)
    Products.push_back({"2 * " + Constant.Name, 2 * Constant.Value});

  const NamedConstant *Best = nullptr;
  for (const NamedConstant &Product : Products)
    if (Product.Value >= Value && Product.Value <= Value + Slack &&
        (!Best || Product.Value < Best->Value))
      Best = &Product;
  return Best ? std::optional(Best->Name) : std::nullopt;
}

static std::optional<std::string> spellTerm(const SizeTerm &Term, const Vocabulary &Words) {
  // Padding of one element in 16 is the most that tiles commonly have.
  const int64_t Slack = Term.Inputs.empty() ? Term.Factor / 16 : 0;
  const std::optional<std::string> Named = nameNumber(Term.Factor, Slack, Words.Constants);
  // A second buffer is the same in each instantiation, unless a constant may have given the two.
  const bool IsFixed =
      Term.Factor == 1 ||
      (Term.Factor == 2 && std::ranges::count(Words.Constants, 2, &NamedConstant::Value) == 0);
  if (Words.NumbersVary && !Named && !IsFixed)
    return std::nullopt;
  std::string Factor = Named.value_or(std::to_string(Term.Factor));
  if (Term.Inputs.empty())
    return Factor;

  std::vector<std::string> Names;
  for (const SizeInput &Input : Term.Inputs) {
    const std::string &Name = Words.OnHost ? Input.OnHost : Input.InKernel;
    if (Name.empty())
      return std::nullopt;
    Names.push_back(asOperand(Name));
  }
  const std::string Product = llvm::join(Names, " * ");
  if (Term.Divisor == 1)
    return Term.Factor == 1 ? Product : Factor + " * " + Product;
  const std::string Quotient =
      llvm::formatv("({0} + {1}) / {2}", Product, Term.Divisor - 1, Term.Divisor);
  return Term.Factor == 1 ? Quotient : Quotient + " * " + Factor;
}

std::optional<std::string> spellCount(const SizeFormula &Size, const Vocabulary &Words) {
  std::vector<std::string> Terms;
  for (const SizeTerm &Term : Size.Terms) {
    const std::optional<std::string> Text = spellTerm(Term, Words);
    if (!Text)
      return std::nullopt;
    Terms.push_back(*Text);
  }
  return llvm::join(Terms, " + ");
}

static void addTerm(SizeFormula &Sum, const SizeTerm &Term) {
  const auto Like = llvm::find_if(Sum.Terms, [&](const SizeTerm &Other) {
    return Other.Inputs == Term.Inputs && Other.Divisor == Term.Divisor;
  });
  if (Like == Sum.Terms.end())
    Sum.Terms.push_back(Term);
  else
    Like->Factor += Term.Factor;
}

static std::vector<SizeFormula> sumByType(llvm::ArrayRef<SizeFormula> Parts) {
  std::vector<SizeFormula> Sums;
  for (const SizeFormula &Part : Parts) {
    auto Sum = std::ranges::find(Sums, Part.ElementType, &SizeFormula::ElementType);
    if (Sum == Sums.end())
      Sum = Sums.insert(Sum, {{}, Part.ElementType});
    for (const SizeTerm &Term : Part.Terms)
      addTerm(*Sum, Term);
  }
  return Sums;
}

std::optional<std::string> spellBytes(llvm::ArrayRef<SizeFormula> Parts, const Vocabulary &Words) {
  std::vector<std::string> Summands;
  for (const SizeFormula &Sum : sumByType(Parts)) {
    const std::optional<std::string> Count = spellCount(Sum, Words);
    if (!Count)
      return std::nullopt;
    const auto Renamed = Words.Types.find(Sum.ElementType);
    const std::string Unit =
        "sizeof(" + (Renamed == Words.Types.end() ? Sum.ElementType : Renamed->second) + ")";
    if (Sum.ElementType.empty())
      Summands.push_back(*Count);
    else if (*Count == "1")
      Summands.push_back(Unit);
    else
      Summands.push_back((Sum.Terms.size() > 1 ? "(" + *Count + ")" : *Count) + " * " + Unit);
  }
  return Summands.empty() ? std::nullopt : std::optional(llvm::join(Summands, " + "));
}

} // namespace smem
