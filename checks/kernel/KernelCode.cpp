#include "checks/kernel/KernelCode.h"
#include "checks/kernel/Dependences.h"
#include "checks/kernel/Idioms.h"
#include "checks/kernel/Normalize.h"
#include "checks/kernel/Wrappers.h"
#include "checks/model/DebugPlaces.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace smem {

/// Twice what any GPU gives a block. The run keeps several records for each byte.
static constexpr uint64_t MaxStaticBytes = uint64_t{512} * 1024;

Expected<std::shared_ptr<const KernelCode>>
KernelCode::create(std::shared_ptr<const Kernel> Subject) {
  if (Subject->DynamicOffset > MaxStaticBytes)
    return createStringError("its " + Twine(Subject->DynamicOffset) +
                             " bytes of static shared memory are more than any GPU has");
  const DebugPlaces InlinePtx = placesOfInlinePtx(*Subject->Body);
  normalize(*Subject);
  auto Code = std::make_shared<const KernelCode>(std::move(Subject));
  if (Code->Sites.size() >= NoSite)
    return createStringError("it has more than the limit of " + Twine(NoSite) + " memory accesses");
  markWrappers(*Code, InlinePtx);
  return Code;
}

KernelCode::KernelCode(std::shared_ptr<const Kernel> Normalized)
    : Subject(std::move(Normalized)), Dominators(*Subject->Body), PostDominators(*Subject->Body),
      Loops(Dominators), Pointers(*Subject) {
  findControllers();
  findSites();
  if (Sites.size() >= NoSite)
    return;
  for (const Loop *Around : Loops.getLoopsInPreorder())
    if (any_of(Sites,
               [&](const Site &Place) { return Place.isSync() && Around->contains(Place.Inst); }))
      LoopsWithSync.push_back(Around);
  IsPipeline = HasPhases || uses(Effect::Commit);
  DependsOnSchedule = HasPhases || (UsesFlags && any_of(Sites, [](const Site &Place) {
                                      return Place.MayBeShared && Place.Inst->mayReadFromMemory() &&
                                             !Place.Inst->use_empty() &&
                                             (Place.Inst->isAtomic() || Place.Inst->isVolatile());
                                    }));
  for (Site &Place : Sites)
    if (Place.isSharedAccess() && isa<StoreInst, MemTransferInst>(Place.Inst))
      findReadsBehind(Place, *this);
}

SmallVector<const Value *, 2> KernelCode::sharedPointersOf(const MemoryUse &Use) const {
  return filter_to_vector<2>(std::array{Use.Reads, Use.Writes}, [&](const Value *Pointer) {
    return Pointer &&
           (Pointers.mayBeShared(Pointer) || (Use.IsAlwaysShared && Pointers.of(Pointer).empty()));
  });
}

const Slice &KernelCode::sliceAt(Detail Level) const {
  const auto [Entry, IsNew] = Slices.try_emplace(Level);
  if (IsNew)
    Entry->second = sliceOf(*this, Level);
  return Entry->second;
}

const LoopShape &KernelCode::shapeOf(const Loop &Around) const {
  const auto [Entry, IsNew] = Shapes.try_emplace(&Around);
  if (!IsNew)
    return Entry->second;
  // A loop that no address needs is run only for its part in the output.
  SmallVector<BasicBlock *> Exiting;
  Around.getExitingBlocks(Exiting);
  const Slice &Addresses = sliceAt(Detail::Addresses);
  const bool IsNeeded = any_of(
      Exiting, [&](const BasicBlock *Block) { return Addresses.contains(Block->getTerminator()); });
  return Entry->second =
             smem::shapeOf(Around, *this, IsNeeded ? Addresses : sliceAt(Detail::Outputs));
}

const BasicBlock *KernelCode::joinOf(const BasicBlock &Block) const {
  const auto *Node = PostDominators.getNode(&Block);
  return Node && Node->getIDom() ? Node->getIDom()->getBlock() : nullptr;
}

ArrayRef<const BasicBlock *> KernelCode::controllersOf(const BasicBlock &Block) const {
  const auto Found = Controllers.find(&Block);
  return Found == Controllers.end() ? ArrayRef<const BasicBlock *>() : Found->second;
}

bool KernelCode::uses(Effect Kind) const {
  return any_of(Sites, [&](const Site &Place) { return Place.Spec.Kind == Kind; });
}

void KernelCode::findControllers() {
  for (const BasicBlock &Block : *Subject->Body) {
    const BasicBlock *Join = joinOf(Block);
    for (const BasicBlock *Next : successors(&Block))
      for (; Next && Next != Join; Next = joinOf(*Next)) {
        auto &Deciders = Controllers[Next];
        if (!Deciders.empty() && Deciders.back() == &Block)
          break;
        Deciders.push_back(&Block);
      }
  }
}

void KernelCode::addGuards(const BasicBlock &Block, DenseSet<const BasicBlock *> &Guards) const {
  SmallVector<const BasicBlock *> Pending{&Block};
  while (!Pending.empty())
    for (const BasicBlock *Controller : controllersOf(*Pending.pop_back_val()))
      if (Guards.insert(Controller).second)
        Pending.push_back(Controller);
}

static bool storesConstant(const Instruction &Inst) {
  if (const auto *Store = dyn_cast<StoreInst>(&Inst))
    return isa<Constant>(Store->getValueOperand());
  return isa<MemSetInst>(Inst);
}

static bool counts(const Instruction &Inst) {
  using namespace PatternMatch;
  const auto Loaded = m_ZExtOrSExtOrSelf(m_Load(m_Value()));
  return isa<StoreInst>(Inst) &&
         match(Inst.getOperand(0), m_TruncOrSelf(m_CombineOr(m_c_Add(Loaded, m_Constant()),
                                                             m_c_FAdd(Loaded, m_Constant()))));
}

void KernelCode::findSites() {
  const Instruction *LastWide = nullptr;
  for (const Instruction &Inst : instructions(*Subject->Body)) {
    Site Place{&Inst, effectOf(Inst).value_or(EffectSpec())};
    const Effect Kind = Place.Spec.Kind;
    const MemoryUse Use = memoryUseOf(Inst);
    bool MayBeGlobal = false;
    Place.MayBeShared = Use.IsAlwaysShared;
    for (const Value *Pointer : {Use.Reads, Use.Writes}) {
      Place.MayBeShared |= Pointer && Pointers.mayBeShared(Pointer);
      MayBeGlobal |= Pointer && Pointers.mayBeGlobal(Pointer);
    }
    if (Kind == Effect::Call)
      for (const Value *Argument : cast<CallInst>(Inst).args())
        for (const PointsTo::Object Target : Pointers.reachableFrom(Pointers.of(Argument)))
          Place.MayBeShared |= Pointers.isShared(Target);
    const bool Orders = Place.isSync();
    if (!Place.MayBeShared && !MayBeGlobal && !Orders && !exchangesInWarp(Kind) &&
        Kind != Effect::Unmodelled)
      continue;

    UsesFlags |= Kind == Effect::Fence || isStrongerThanMonotonic(orderingOf(Inst));
    HasPhases |= usesMbarrier(Kind) || isCountedBarrier(Inst);
    HasTiles |= movesTile(Kind);
    OrdersPartOfBlock |= UsesFlags || HasPhases;
    Place.MayWriteGlobal = Use.Writes && !Use.IsAlwaysShared && Pointers.mayBeGlobal(Use.Writes);
    Place.IsPoll = isPoll(Inst, Loops);
    Place.FeedsAtomic = Place.MayBeShared && feedsAtomic(Inst);
    Place.Counts = counts(Inst);
    // A library's own layouts may pad one member with the next on purpose.
    if (const MemberSubscript Member =
            Place.MayBeShared ? memberSubscriptOf(Inst) : MemberSubscript();
        Member.Index && !callStackOf(Inst, *Subject).front().InLibrary)
      Place.Member = Member;
    Place.StoresConstant = storesConstant(Inst);
    Place.IsPartOfWide = Kind == Effect::Nothing && LastWide &&
                         LastWide->getParent() == Inst.getParent() &&
                         LastWide->getDebugLoc() == Inst.getDebugLoc();
    if (Kind == Effect::Wide)
      LastWide = &Inst;
    if (Orders)
      addGuards(*Inst.getParent(), GuardsOfSync);
    if (Use.Writes && (Use.IsAlwaysShared || Pointers.mayBeShared(Use.Writes)))
      addGuards(*Inst.getParent(), GuardsOfWrites);
    SiteIds[&Inst] = Sites.size();
    Sites.push_back(Place);
  }
}

bool KernelCode::testsTile(const BasicBlock &Block) const {
  for (const Loop *Around = Loops.getLoopFor(&Block); Around; Around = Around->getParentLoop())
    if (shapeOf(*Around).TileTests.contains(&Block))
      return true;
  return false;
}

bool KernelCode::sweeps(const Instruction &Access) const {
  for (const Loop *Around = Loops.getLoopFor(Access.getParent()); Around;
       Around = Around->getParentLoop())
    if (!shapeOf(*Around).TileTests.empty() && shapeOf(*Around).Sweeping.contains(&Access))
      return true;
  return false;
}

} // namespace smem
