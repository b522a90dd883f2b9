#include "checks/solver/Term.h"
#include "checks/solver/Algebra.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/SetVector.h"

namespace smem {

Number powerOfTwo(unsigned Exponent) {
  constexpr unsigned Most = 62;
  return Exponent <= Most ? Number(int64_t{1} << Exponent)
                          : powerOfTwo(Most) * powerOfTwo(Exponent - Most);
}

unsigned Interval::magnitudeBits() const {
  unsigned Bits = 0;
  for (Number Rest = std::max(Max, -Min - 1); Rest > 0; Rest /= 2)
    ++Bits;
  return Bits;
}

static bool has(llvm::ArrayRef<unsigned> Sorted, unsigned Id) {
  return std::ranges::binary_search(Sorted, Id);
}

bool Term::dependsOn(llvm::ArrayRef<Term> Variables) const {
  return llvm::any_of(Variables, [&](Term Variable) { return has(Node->Inputs, Variable->Id); });
}

Term TermTable::constant(const Number &Value) {
  return intern({.Constant = Value, .Range = {Value, Value}});
}

Term TermTable::variable(const Interval &Range) {
  const auto Id = static_cast<unsigned>(Nodes.size());
  return Term(&Nodes.emplace_back(TermNode{.Kind = TermKind::Variable,
                                           .Range = Range,
                                           .Table = this,
                                           .Id = Id,
                                           .Inputs = {Id},
                                           .Mentions = {Id}}));
}

static void sortAndUnique(llvm::SmallVectorImpl<unsigned> &Ids) {
  llvm::sort(Ids);
  Ids.erase(llvm::unique(Ids), Ids.end());
}

Term TermTable::intern(TermNode Shape) {
  if (Shape.Kind != TermKind::Constant && Shape.Range.Min == Shape.Range.Max)
    return constant(Shape.Range.Min);
  llvm::hash_code Hash =
      llvm::hash_combine(Shape.Kind, Shape.Constant, llvm::hash_combine_range(Shape.Coefficients));
  for (const Term Operand : Shape.Operands)
    Hash = llvm::hash_combine(Hash, Operand->Id);
  for (const auto &[Key, Known] : llvm::make_range(ByHash.equal_range(Hash)))
    if (Known->Kind == Shape.Kind && Known->Operands == Shape.Operands &&
        Known->Constant == Shape.Constant && Known->Coefficients == Shape.Coefficients)
      return Term(Known);

  Shape.Table = this;
  Shape.Id = Nodes.size();
  if (Shape.Kind == TermKind::Application)
    llvm::copy_if(Shape.Operands[1]->Mentions, std::back_inserter(Shape.Mentions),
                  [&](unsigned Id) { return Id != Shape.Operands[0]->Id; });
  for (const Term Operand : Shape.arguments()) {
    Shape.Inputs.append(Operand->Inputs);
    Shape.Mentions.append(Operand->Mentions);
  }
  sortAndUnique(Shape.Inputs);
  sortAndUnique(Shape.Mentions);
  return Term(ByHash.emplace(Hash, &Nodes.emplace_back(std::move(Shape)))->second);
}

void Substitution::set(Term Variable, Term Value) {
  Replaced.insert(llvm::lower_bound(Replaced, Variable->Id), Variable->Id);
  Results[Variable.node()] = Value;
}

Term Substitution::operator()(Term Original) {
  if (llvm::none_of(Original->Mentions, [&](unsigned Id) { return has(Replaced, Id); }))
    return Original;
  if (const auto Known = Results.find(Original.node()); Known != Results.end())
    return Known->second;
  llvm::SmallVector<Term, 3> Operands = Original->Operands;
  for (Term &Operand : llvm::drop_begin(Operands, Original->Kind == TermKind::Application ? 1 : 0))
    Operand = (*this)(Operand);
  const Term Result = rebuilt(Original, Operands);
  return Results[Original.node()] = Result;
}

bool anyPart(Term Whole, llvm::function_ref<bool(Term)> Test) {
  llvm::SmallSetVector<const TermNode *, 16> Seen;
  Seen.insert(Whole.node());
  for (size_t Next = 0; Next != Seen.size(); ++Next) {
    if (Test(Term(Seen[Next])))
      return true;
    for (const Term Operand : Seen[Next]->arguments())
      Seen.insert(Operand.node());
  }
  return false;
}

llvm::SmallVector<Term> partsWithout(llvm::ArrayRef<Term> Variables, llvm::ArrayRef<Term> Wholes) {
  llvm::SetVector<const TermNode *> Seen;
  for (const Term Whole : Wholes)
    Seen.insert(Whole.node());
  llvm::SmallVector<Term> Parts;
  for (size_t Next = 0; Next != Seen.size(); ++Next) {
    const Term Part(Seen[Next]);
    if (!Part.dependsOn(Variables)) {
      if (!Part->Inputs.empty())
        Parts.push_back(Part);
      continue;
    }
    // `tid - lane` is the same across a warp, though neither of its summands is.
    Term Rest = Part->Table->constant(0);
    for (const auto [Index, Operand] : llvm::enumerate(Part->arguments())) {
      if (Part->Kind == TermKind::Sum && !Operand.dependsOn(Variables))
        Rest = Rest + Operand * Part->Coefficients[Index];
      else
        Seen.insert(Operand.node());
    }
    Seen.insert(Rest.node());
  }
  return Parts;
}

} // namespace smem
