#include "checks/explore/aimed/Objections.h"
#include "checks/explore/values/AdmittedValues.h"
#include "checks/model/DebugPlaces.h"
#include "checks/solver/Algebra.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace smem {

static constexpr int64_t LargestStatedSize = 1 << 24;
/// Each costs runs to confirm.
static constexpr size_t MaxObjections = 3;

static HostExpr withoutConversions(const HostExpr &Value) {
  return Value.op() == HostOp::Convert ? withoutConversions(Value.operands()[0]) : Value;
}

static void forEachTest(const HostExpr &Guard, function_ref<void(const HostExpr &)> Visit) {
  if (Guard.op() != HostOp::And)
    return Visit(Guard);
  for (const HostExpr &Part : Guard.operands())
    forEachTest(Part, Visit);
}

namespace {

/// What the host's own guards say of one unknown.
struct Stated {
  Stated(const Launch &Source, unsigned Index) {
    const auto IsOwn = [&](const HostExpr &Side) {
      return withoutConversions(Side).asUnknown() == Index;
    };
    for (const HostExpr &Guard : ArrayRef(Source.Guards).drop_back(Source.ImpliedGuards))
      forEachTest(Guard, [&](const HostExpr &Test) {
        const ArrayRef<HostExpr> Sides = Test.operands();
        const int64_t Gap = Test.op() == HostOp::Less ? 1 : 0;
        if (Test.op() == HostOp::Equal && Sides[0].op() == HostOp::Remainder &&
            IsOwn(Sides[0].operands()[0]))
          Factor = Sides[0].operands()[1].asConstant();
        if (Test.op() != HostOp::Less && Test.op() != HostOp::LessEqual)
          return;
        if (const auto Bound = Sides[1].asConstant();
            Bound && IsOwn(Sides[0]) && isUInt<32>(*Bound) && *Bound <= LargestStatedSize)
          Max = std::min(Max.value_or(*Bound), *Bound - Gap);
        if (const auto Bound = Sides[0].asConstant();
            Bound && IsOwn(Sides[1]) && isUInt<32>(*Bound))
          Min = std::max(Min.value_or(0), *Bound + Gap);
      });
  }

  std::optional<int64_t> Min;
  std::optional<int64_t> Max;
  std::optional<int64_t> Factor;
};

class Objector {
public:
  Objector(const Assumption &Assumed, const Assignments &Faulty, const Assignments &Clean,
           const Launch &Source, Prover &Symbolic)
      : Faulty(Faulty), Clean(admittedBy(holds(Assumed), Clean)), Source(Source),
        Symbolic(Symbolic), Code(Symbolic.Thread.Code), Host(Symbolic.Block.Host),
        Holds(Host.of(holds(Assumed))),
        Concerned(Symbolic.Block.Shape.begin(), Symbolic.Block.Shape.end()) {
    for (const unsigned Index : holds(Assumed).unknowns()) {
      Concerned.push_back(Host.Unknowns[Index]);
      if (Source.Unknowns[Index].Max > 1) // An empty problem keeps no code alive.
        IsNotEmpty = IsNotEmpty && Host.Unknowns[Index] >= 1;
    }
    Holds = Holds && IsNotEmpty;
    for (const unsigned Index : holds(Assumed).unknowns())
      addGuards(Assumed, Index);
  }

  std::vector<Objection> run() {
    addHostArms(Source.DynamicBytes.Value);
    for (const HostValue &Side : Source.Block)
      addHostArms(Side.Value);
    for (const smem::Argument &Passed : Source.Arguments)
      addHostArms(Passed.Given.Value);
    for (const Instruction &Inst : instructions(*Code.Subject->Body))
      if (isa<BranchInst, SelectInst, MinMaxIntrinsic>(Inst) && isInKernelItself(Inst))
        addKernelArms(Inst);
    return std::move(Found);
  }

private:
  void addIfExcluded(Term Case, const Location &Where, const Twine &Message) {
    Solver &Decider = Symbolic.Searcher;
    // With every unknown given, the question is far easier, and it mostly settles the matter.
    const auto IsIn = [&](Assignment Values) {
      return Decider.solve(Case && IsNotEmpty && Host.are(Values)).exists();
    };
    if (Found.size() < MaxObjections && Case.dependsOn(Concerned) &&
        std::ranges::count(Found, Case && IsNotEmpty, &Objection::Case) == 0 &&
        any_of(Faulty, IsIn) && none_of(Clean, IsIn) && Decider.isImpossible(Case && Holds))
      Found.push_back({Case && IsNotEmpty, {Where, Message.str()}});
  }

  /// Those of the same kind as a clause, which is then stricter than they are.
  void addGuards(const Assumption &Assumed, unsigned Index) {
    const auto [Min, Max, Factor] = Stated(Source, Index);
    const Term Value = Host.Unknowns[Index];
    const auto Has = [&](Relation Kind) {
      return any_of(Assumed, [&](const Clause &Part) {
        return Part.Kind == Kind && Part.Of->Value.unknowns() == std::set{Index};
      });
    };
    const auto Add = [&](Term Case, const std::string &Values) {
      if (Symbolic.Searcher.isImpossible(Case && Holds))
        Found.push_back(
            {Case && IsNotEmpty,
             {userLocation(Source.Site), "the checks before this launch admit '" +
                                             Source.Unknowns[Index].Name + "' " + Values}});
    };
    if (Max && Symbolic.Searcher.isImpossible(Holds && Value >= *Max - *Max / 4))
      Add(Value >= *Max - *Max / 4, formatv("up to {0}", *Max));
    else if (Max && Has(Relation::AtMost))
      Add(equal(Value, *Max), formatv("up to {0}", *Max));
    const bool LeavesOnlyMax =
        Max && Symbolic.Searcher.isImpossible(Holds && Value >= 1 && Value < *Max);
    if (Min.value_or(0) > 0 && (LeavesOnlyMax || Has(Relation::AtLeast)))
      Add(equal(Value, *Min), formatv("from {0}", *Min));
    if (Factor && Has(Relation::MultipleOf))
      Add(!Holds, formatv("as any multiple of {0}", *Factor));
  }

  /// Where both arms give the same, as `max` does at its edge, neither is needed.
  void addHostArms(const HostExpr &Value) {
    Value.forEachPart([&](const HostExpr &Part) {
      if (Part.op() != HostOp::Select || Part.type().Kind == NumberType::Real)
        return;
      const ArrayRef<HostExpr> Sides = Part.operands();
      const Term Differ = !equal(Host.of(Sides[1]), Host.of(Sides[2]));
      for (const Term Case : {Host.of(Sides[0]), !Host.of(Sides[0])})
        addIfExcluded(Case && Differ, userLocation(Source.Site),
                      "the code before this launch has a case for such values");
    });
  }

  /// A helper or a library serves other kernels too, and a template other sizes.
  bool isInKernelItself(const Instruction &Inst) const {
    const CallStack Stack = callStackOf(Inst, *Code.Subject);
    return count_if(Stack, [](const Frame &Call) { return !Call.InLibrary; }) == 1 &&
           (Stack.size() == 1 || isa<MinMaxIntrinsic>(Inst));
  }

  /// Such a loop is written out of habit, whether or not a second round is ever meant.
  bool stridesByBlock(const Loop &Around) const {
    return any_of(Around.getHeader()->phis(), [&](const PHINode &Counter) {
      const Instruction *Next =
          Around.getLoopLatch()
              ? dyn_cast<Instruction>(Counter.getIncomingValueForBlock(Around.getLoopLatch()))
              : nullptr;
      return Next && comesFromShape(*Next);
    });
  }

  static bool comesFromShape(const llvm::Value &Operand, unsigned Depth = 6) {
    const auto *Inst = dyn_cast<Instruction>(&Operand);
    if (!Inst || Depth == 0 || isa<PHINode, LoadInst>(Inst))
      return false;
    if (const auto Spec = effectOf(*Inst))
      return Spec->Variant == Mode::BlockShape || Spec->Variant == Mode::GridShape;
    return any_of(Inst->operand_values(),
                  [&](const llvm::Value *Part) { return comesFromShape(*Part, Depth - 1); });
  }

  void addKernelArms(const Instruction &Inst) {
    const BasicBlock &At = *Inst.getParent();
    const auto *Branch = dyn_cast<BranchInst>(&Inst);
    if ((Branch && Branch->isUnconditional()) || Inst.getOperand(0)->getType()->isVectorTy() ||
        Symbolic.Searcher.Budget.isSpent())
      return;
    SymbolicThread &Thread = Symbolic.Thread;
    const auto Operand = [&](unsigned Index) {
      return Thread.Paths.inSomeRound(Thread.asSigned(*Inst.getOperand(Index), At), At);
    };
    const auto Add = [&](Term Own, const Twine &Message) {
      addIfExcluded(Thread.Paths.runs(At) && Own, userLocation(callStackOf(Inst, *Code.Subject)),
                    Message);
    };
    const bool IsExtremum = isa<MinMaxIntrinsic>(Inst);
    for (const Term Way : {IsExtremum ? Operand(0) < Operand(1) : Operand(0),
                           IsExtremum ? Operand(1) < Operand(0) : !Operand(0)})
      // A test of a loop's round says nothing of the size, but only some sizes get that far.
      if (Way.dependsOn(Concerned) || (Branch && Code.GuardsOfSync.contains(&At)))
        Add(Way, "this test provides for such values");
    if (const Loop *Around = Code.Loops.getLoopFor(&At);
        Branch && Code.Loops.isLoopHeader(&At) && Code.Subject->TemplateIntegers.empty() &&
        Operand(0).dependsOn(Concerned) && !stridesByBlock(*Around))
      Add(equal(Thread.Paths.modelOf(*Around).counter(), repeatsForTwoRounds(*Around)),
          "this loop goes round again only for such values");
  }

  const Assignments &Faulty;
  const Assignments Clean;
  const Launch &Source;
  Prover &Symbolic;
  const KernelCode &Code;
  LaunchTerms &Host;
  Term Holds;
  Term IsNotEmpty = Symbolic.Table.constant(1);
  SmallVector<Term> Concerned; ///< The variables through which the assumption can decide a test.
  std::vector<Objection> Found;
};

} // namespace

std::optional<int64_t> statedMaximum(const Launch &Source, unsigned Index) {
  return Stated(Source, Index).Max;
}

std::vector<Objection> objectionsTo(const Assumption &Assumed, const Assignments &Faulty,
                                    const Assignments &Clean, const Launch &Source,
                                    Prover &Symbolic) {
  const bool ExcludesOnlyEmptiness = all_of(Assumed, [](const Clause &Part) {
    return Part.Kind == Relation::AtLeast && Part.Constant == 1;
  });
  return ExcludesOnlyEmptiness ? std::vector<Objection>()
                               : Objector(Assumed, Faulty, Clean, Source, Symbolic).run();
}

} // namespace smem
