#include "checks/kernel/ptx/Libdevice.h"
#include "checks/kernel/Effect.h"
#include "checks/kernel/ptx/IntegerArithmetic.h"
#include "checks/kernel/ptx/MathFunctions.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace smem {

static Intrinsic::ID intrinsicFor(StringRef Name) {
  return StringSwitch<Intrinsic::ID>(Name)
      .Cases({"min", "llmin"}, Intrinsic::smin)
      .Cases({"max", "llmax"}, Intrinsic::smax)
      .Cases({"umin", "ullmin"}, Intrinsic::umin)
      .Cases({"umax", "ullmax"}, Intrinsic::umax)
      .Cases({"popc", "popcll"}, Intrinsic::ctpop)
      .Cases({"brev", "brevll"}, Intrinsic::bitreverse)
      .Cases({"fmin", "fminf"}, Intrinsic::minnum)
      .Cases({"fmax", "fmaxf"}, Intrinsic::maxnum)
      .Cases({"fabs", "fabsf"}, Intrinsic::fabs)
      .Cases({"floor", "floorf"}, Intrinsic::floor)
      .Cases({"ceil", "ceilf"}, Intrinsic::ceil)
      .Cases({"trunc", "truncf"}, Intrinsic::trunc)
      .Cases({"round", "roundf"}, Intrinsic::round)
      .Cases({"rint", "rintf", "nearbyint", "nearbyintf"}, Intrinsic::rint)
      .Cases({"sqrt", "sqrtf", "fsqrt_rn"}, Intrinsic::sqrt)
      .Cases({"log2", "log2f", "fast_log2f"}, Intrinsic::log2)
      .Cases({"log", "logf", "fast_logf"}, Intrinsic::log)
      .Cases({"exp2", "exp2f"}, Intrinsic::exp2)
      .Cases({"exp", "expf", "fast_expf"}, Intrinsic::exp)
      .Cases({"pow", "powf", "fast_powf"}, Intrinsic::pow)
      .Cases({"fma", "fmaf", "fmaf_rn"}, Intrinsic::fma)
      .Default(Intrinsic::not_intrinsic);
}

static Value *expandInteger(IRBuilderBase &B, StringRef Name, ArrayRef<Value *> In) {
  if (Name == "abs" || Name == "llabs")
    return B.CreateBinaryIntrinsic(Intrinsic::smax, In[0], B.CreateNeg(In[0]));
  if (Name == "clz" || Name == "clzll")
    return B.CreateBinaryIntrinsic(Intrinsic::ctlz, In[0], B.getFalse());
  if (Name == "ffs" || Name == "ffsll") {
    Value *Trailing = B.CreateBinaryIntrinsic(Intrinsic::cttz, In[0], B.getFalse());
    return B.CreateSelect(B.CreateIsNull(In[0]), In[0],
                          B.CreateAdd(Trailing, ConstantInt::get(In[0]->getType(), 1)));
  }
  if (Name == "mul24" || Name == "umul24")
    return B.CreateMul(In[0], In[1]);
  if (Name.ends_with("hadd")) {
    const auto Wide = [&](Value *Half) {
      return B.CreateIntCast(Half, B.getInt64Ty(), !Name.starts_with("u"));
    };
    Value *Sum = B.CreateAdd(Wide(In[0]), Wide(In[1]));
    return B.CreateLShr(B.CreateAdd(Sum, B.getInt64(Name.ends_with("rhadd"))), 1);
  }
  const bool Permutes = Name == "byte_perm";
  const StringRef Instruction = instructionOfIntrinsic(Permutes ? "prmt" : Name);
  if (Instruction.empty())
    return nullptr;
  Operation Op(Instruction, /*IsIntrinsic=*/false);
  Op.Outputs = 1;
  for (Value *Operand : In)
    Op.addInput({toRegister(B, Operand)}, /*IsAddress=*/false);
  // Unlike the instruction, the function has no bit in its selector that spreads a sign.
  if (Permutes)
    Op.Inputs.back() = {B.CreateAnd(Op.input(B, 2), 0x7777)};
  const std::optional<Registers> Results = emitIntegerArithmetic(B, Op);
  return Results ? Results->front() : nullptr;
}

/// `float2int_rd`, `int2float_rn`, `float_as_int` and their kin.
static Value *expandConversion(IRBuilderBase &B, StringRef Name, Value *In, Type *Result) {
  if (Name.contains("_as_"))
    return B.CreateBitCast(In, Result);
  const auto [From, To] = Name.split('2');
  if (To.size() < 3 || To[To.size() - 3] != '_' || Name.contains("half"))
    return nullptr;
  if (In->getType()->isIntegerTy())
    return From.starts_with("u") ? B.CreateUIToFP(In, Result) : B.CreateSIToFP(In, Result);
  if (!Result->isIntegerTy())
    return B.CreateFPCast(In, Result);
  const Intrinsic::ID Rounding = StringSwitch<Intrinsic::ID>(To.take_back(2))
                                     .Case("rd", Intrinsic::floor)
                                     .Case("ru", Intrinsic::ceil)
                                     .Case("rn", Intrinsic::rint)
                                     .Default(Intrinsic::trunc);
  return B.CreateFPToSI(B.CreateUnaryIntrinsic(Rounding, In), Result);
}

/// `fadd_rn`, `drcp_rz`, `isnanf`, `fast_sinf` and their kin. Rounding modes are ignored.
static Value *expandFloating(IRBuilderBase &B, StringRef Name, ArrayRef<Value *> In) {
  Type *Real = In[0]->getType();
  if (!Real->isFloatingPointTy())
    return nullptr;
  Name.consume_front("fast_");
  if (Name.drop_back().ends_with("_r"))
    Name = Name.drop_front().drop_back(3);
  else if (Real->isFloatTy())
    Name.consume_back("f");
  if (Name.starts_with("isnan"))
    return B.CreateFCmpUNO(In[0], In[0]);
  if (Name.starts_with("isinf") || Name == "finite" || Name == "isfinited")
    return B.CreateFCmp(Name.starts_with("isinf") ? CmpInst::FCMP_OEQ : CmpInst::FCMP_ONE,
                        B.CreateUnaryIntrinsic(Intrinsic::fabs, In[0]),
                        ConstantFP::getInfinity(Real));
  const auto Binary = StringSwitch<Instruction::BinaryOps>(Name)
                          .Case("add", Instruction::FAdd)
                          .Case("sub", Instruction::FSub)
                          .Case("mul", Instruction::FMul)
                          .Cases({"div", "fdivide"}, Instruction::FDiv)
                          .Default(Instruction::BinaryOpsEnd);
  return Binary != Instruction::BinaryOpsEnd ? B.CreateBinOp(Binary, In[0], In[1])
                                             : emitMathFunction(B, Name, In);
}

static Value *expandExactly(IRBuilderBase &B, StringRef Name, ArrayRef<Value *> In, Type *Result) {
  if (In.empty())
    return nullptr;
  if (const Intrinsic::ID Same = intrinsicFor(Name))
    return B.CreateIntrinsic(Same, {In[0]->getType()}, In);
  if (Value *Floating = expandFloating(B, Name, In))
    return Floating;
  if (Value *Integer = expandInteger(B, Name, In))
    return Integer;
  return In.size() == 1 ? expandConversion(B, Name, In[0], Result) : nullptr;
}

Value *expandLibdevice(CallInst &Call, StringRef Name) {
  IRBuilder<> B(&Call);
  SmallVector<Value *> Inputs;
  SmallVector<Value *> Outputs;
  for (Value *Argument : Call.args())
    (Argument->getType()->isPointerTy() ? Outputs : Inputs).push_back(Argument);
  Type *Result = Call.getType();
  if (Value *Exact = Outputs.empty() ? expandExactly(B, Name, Inputs, Result) : nullptr)
    return Result->isIntegerTy() ? B.CreateZExtOrTrunc(Exact, Result) : Exact;

  const EffectSpec Spec{Effect::Opaque, Mode::None, 0, static_cast<uint32_t>(xxh3_64bits(Name))};
  // These return a second result through a pointer; the others that take one only read it.
  if (Name.contains("sincos") || Name.starts_with("modf"))
    for (Value *Output : Outputs)
      B.CreateStore(emitEffect(B, Spec, Inputs, Inputs[0]->getType()), Output);
  else if (Name.starts_with("frexp") || Name.starts_with("remquo"))
    B.CreateStore(emitEffect(B, Spec, Inputs, B.getInt32Ty()), Outputs[0]);
  return emitEffect(B, Spec, Inputs, Result);
}

} // namespace smem
