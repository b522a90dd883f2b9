#include "checks/verdict/Policies.h"
#include "checks/verdict/Refutation.h"
#include "checks/verdict/Replays.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

/// Garbage has to matter in this many of the trials that read it.
static constexpr size_t GarbageWitnesses = 3;

static Answer isHarmlessRace(const Case &Given) { return Given.Seen->Race.Because != Harmless::No; }

/// An assertion that fails for the program's own values, as after a race, discredits nothing.
static Answer hasRejectedValues(const Case &Given) {
  const auto Discredits = [&](const Run &Made) {
    return Made.End == Ending::Rejected &&
           ((Made.RejectedOn & (basis::Guess | basis::Shape)) != 0 ||
            Given.subject().GuessedTemplateArguments ||
            ((Made.RejectedOn & basis::Input) != 0 && Given.restsOnInput()));
  };
  // A replay runs more of the kernel, and so may meet an assertion that the trial left out.
  return Discredits(*Given.From) || (Given.Seen->Id == Check::UninitializedRead &&
                                     llvm::any_of(Given.trial().Replays, [&](const auto &Replay) {
                                       return Replay.second && Discredits(*Replay.second);
                                     }));
}

static Answer followsGuessedOverrun(const Case &Given) {
  return isOverrun(Given.Seen->Id) ? followsOverrunByBlock(Given)
                                   : overrunsByGuess(Given.launch(), Given.trial());
}

static Answer isRacingRead(const Case &Given) {
  const Observation &Seen = *Given.Seen;
  return Seen.Id == Check::UninitializedRead &&
         llvm::any_of(Given.From->Observations, [&](const Observation &Race) {
           return isRace(Race.Id) && Race.Race.Because == Harmless::No &&
                  (Race.Site == Seen.Site || Race.OtherSite == Seen.Site);
         });
}

static Answer usesCorruptedValue(const Case &Given) {
  const Observation &Seen = *Given.Seen;
  if ((Seen.On.all() & basis::Loaded) == 0)
    return false;
  const auto HasSameSites = [&](const Observation &Other) {
    return Other.Site == Seen.Site && Other.OtherSite == Seen.OtherSite;
  };
  const Observation *First = &*llvm::find_if(Given.From->Observations, HasSameSites);
  return llvm::any_of(Given.From->Observations, [&](const Observation &Cause) {
    // A race shows only at its second access, which may come after the first one's value is used.
    const bool ComesFirst = &Cause < First || (isRace(Cause.Id) && !isRace(Seen.Id) &&
                                               Cause.BarriersPassed <= Seen.BarriersPassed);
    if (!ComesFirst || HasSameSites(Cause))
      return false;
    if (Cause.Id == Check::DivergentBarrier)
      return Cause.Phases != PhaseFault::Stall;
    const bool Corrupts = isRace(Cause.Id)
                              ? Cause.Race.Because == Harmless::No
                              : Cause.Id == Check::OutOfBounds && !inputDecidesReach(Cause.On);
    return Corrupts && Cause.Variable &&
           (Seen.LoadedFrom & storageBit(Given.subject(), *Cause.Variable)) != 0;
  });
}

/// They are counted by a size that decides neither the block nor the place of the access.
static bool bytesMayGoByLongestInput(const Case &Given) {
  const Launch &Source = *Given.launch().Source;
  return Given.Seen->Id == Check::LaunchSize && (Given.Seen->On.Address & basis::Guess) == 0 &&
         !std::ranges::includes(threadsOf(Source).unknowns(), Source.DynamicBytes.Value.unknowns());
}

static Answer needsInputOutOfRange(const Case &Given) {
  const Observation &Seen = *Given.Seen;
  if (Given.isWhollyMeant())
    return false;
  // Input may keep a tile short only if the loop can still go round again.
  if (isOverrunOfTile(Seen))
    return bytesMayGoByLongestInput(Given) ? true : isClearedByAnotherTrial(Given);
  switch (Seen.Id) {
  case Check::OutOfBounds:
    // The remainder of a negative number is negative, so a modulus bounds input only from above.
    return inputDecidesReach(Seen.On) ||
           (Seen.IsBeforeStart && (Seen.On.Address & basis::Masked) != 0);
  case Check::LaunchSize:
    // With no bytes at all, it does not matter where input points.
    return Given.values().DynamicBytes == 0 ? (Seen.On.Control & basis::Bound) != 0
                                            : inputDecidesReach(Seen.On);
  case Check::Misaligned:
    return (Seen.On.Address & basis::Input) != 0;
  case Check::PartitionOverlap:
    return (Seen.On.Address & basis::Data) != 0;
  default:
    return false;
  }
}

static Answer needsNotANumber(const Case &Given) { return Given.trial().Input == Fill::NotANumber; }

static Answer needsRepeatedInput(const Case &Given) {
  const Observation &Seen = *Given.Seen;
  return Seen.Race.AreStores && (Seen.Race.Steering & basis::Input) != 0;
}

static Answer needsUnevenInput(const Case &Given) {
  const Observation &Seen = *Given.Seen;
  return (Seen.Id == Check::DivergentBarrier || Seen.Id == Check::ExitBeforeBarrier) &&
         (Seen.On.Control & basis::Bound) != 0;
}

static Answer needsInputThatSkipsWrites(const Case &Given) {
  const Observation &Seen = *Given.Seen;
  return Seen.Id == Check::UninitializedRead &&
         (((Seen.On.Address | Seen.Garbage.WriteGuards) & basis::Input) != 0 ||
          (Seen.On.Control & basis::Bound) != 0);
}

static Answer needsEndlessInput(const Case &Given) {
  const Observation &Seen = *Given.Seen;
  constexpr Basis DerivedFromInput = basis::Data | basis::Loaded;
  return isRace(Seen.Id) && Seen.AfterLeftLoop &&
         (Seen.On.Address & DerivedFromInput) == DerivedFromInput;
}

static Answer needsStarvedWarp(const Case &Given) {
  // Another schedule may really hold a warp up so long, and the others then wait for it.
  if (Given.Seen->Phases != PhaseFault::None && Given.From->Settings.Order != Schedule::InOrder &&
      Given.From->End == Ending::Stalled)
    return std::ranges::count(Given.From->Observations, PhaseFault::Missed, &Observation::Phases) !=
           0;
  return Given.Seen->Phases == PhaseFault::Missed;
}

static Answer ignoresAssertions(const Case &Given) {
  return Given.From->Settings.IgnoresAssertions;
}

/// One count that the guards allow is enough for such a fault.
static bool isMisalignedByCount(const Observation &Seen) {
  return Seen.PartitionIsMisaligned && (Seen.On.Address & basis::Guess) != 0;
}

static Answer hasFreeBlock(const Case &Given) {
  const Observation &Seen = *Given.Seen;
  if (!Given.launch().BlockIsFree)
    return false;
  if ((Seen.On.Address & basis::Guess) == 0 || isMisalignedByCount(Seen))
    return Seen.Id == Check::UninitializedRead;
  // However they are tied, it stays an overrun if no block and no sizes avoid it.
  if (isOverrun(Seen.Id) && Given.isMeant() && !Given.launch().Source->Site.empty())
    return isClearedByAnotherTrial(Given);
  return true;
}

static Answer hasUnlikelyRows(const Case &Given) { return Given.scenario().HasUnlikelyRows; }

static Answer hasFreeBytes(const Case &Given) {
  return Given.Seen->Id == Check::LaunchSize && Given.launch().BytesAreFree &&
         !Given.isWhollyMeant();
}

static Answer isForOtherTarget(const Case &Given) {
  return Given.scenario().IsForOtherTarget && !isRace(Given.Seen->Id);
}

static Answer mayHaveUnseenGuard(const Case &Given) {
  const Launch &Source = *Given.launch().Source;
  return isMisalignedByCount(*Given.Seen) && (Source.Site.empty() || Source.Incomplete);
}

static Answer needsOddCountOfPairs(const Case &Given) {
  return isMisalignedByCount(*Given.Seen) && Given.scenario().HasOddCountOfPairs;
}

static Answer dependsOnGuessedTemplate(const Case &Given) {
  const Observation &Seen = *Given.Seen;
  // Rows that the template does not provide for run into the next stage.
  if (Seen.Id == Check::AsyncWait && Given.values().BlockGuessed && Given.values().Block[1] > 1)
    return Given.subject().GuessedTemplateArguments;
  const bool HoldsForAnySizes = Seen.Id == Check::ExternAlias || Seen.Id == Check::Escape ||
                                (isRace(Seen.Id) && Seen.Site != Seen.OtherSite);
  return Given.subject().GuessedTemplateArguments && !HoldsForAnySizes;
}

static Answer isSupersededByFullRun(const Case &Given) {
  return mayComeFromSkipping(Given) ? wasRunInFull(Given) : false;
}

static Answer followsLostRounds(const Case &Given) { return Given.Seen->On.AfterLostRounds; }

static Answer followsLeftLoop(const Case &Given) {
  const Check Id = Given.Seen->Id;
  return Given.Seen->AfterLeftLoop &&
         (Id == Check::DivergentBarrier || Id == Check::UninitializedRead);
}

static Answer usesMadeUpValue(const Case &Given) {
  const Observation &Seen = *Given.Seen;
  return ((Seen.On.all() | Seen.On.Stored | Seen.Garbage.WriteGuards) &
          (basis::MadeUp | basis::Sliced)) != 0;
}

static Answer usesUnwrittenValue(const Case &Given) {
  return (Given.Seen->On.all() & basis::Garbage) != 0;
}

static Answer followsUnknownInstruction(const Case &Given) {
  return Given.Seen->On.AfterUnknownInstruction;
}

static Answer isEstablished(const Case &Given) {
  return Given.IsEstablished && !claimsAbsence(Given.Seen->Id);
}

template <GarbageEffect Wanted> static Answer hasGarbageEffect(const Case &Given) {
  if (Given.Seen->Id != Check::UninitializedRead)
    return false;
  const auto Effect = effectOfGarbage(Given);
  if (const auto *Needed = std::get_if<Request>(&Effect))
    return *Needed;
  return std::get<GarbageEffect>(Effect) == Wanted;
}

static Answer isAbsenceContradicted(const Case &Given) {
  return claimsAbsence(Given.Seen->Id) ? isClearedByAnotherTrial(Given) : false;
}

static Answer hasCleanRun(const Case &Given) {
  return isMisalignedByCount(*Given.Seen) || Given.isMeant() ? false
                                                             : isClearedByAnotherTrial(Given);
}

static Answer isGarbageMaskedElsewhere(const Case &Given) {
  if (Given.Seen->Id != Check::UninitializedRead || !Given.restsOnGuess())
    return false;
  size_t Witnesses = 0;
  for (const auto [Index, Other] : llvm::enumerate(Given.launch().Trials))
    for (const Run &Made : Other.Runs)
      for (const Observation &Seen : Made.Observations) {
        if (Seen.Id != Given.Seen->Id || Seen.Site != Given.Seen->Site ||
            Made.End == Ending::Rejected || ++Witnesses > GarbageWitnesses)
          continue;
        const auto Effect =
            effectOfGarbage({Given.Instance, Given.LaunchIndex, Index, &Made, &Seen});
        if (const auto *Needed = std::get_if<Request>(&Effect))
          return *Needed;
        if (std::get<GarbageEffect>(Effect) != GarbageEffect::ChangesOutput)
          return true;
      }
  return false;
}

static Answer needsLargeGuess(const Case &Given) {
  const Observation &Seen = *Given.Seen;
  if (Seen.Id != Check::OutOfBounds || (Seen.On.Address & basis::Guess) == 0 || Given.isMeant())
    return false;
  return llvm::none_of(Given.launch().Trials, [&](const Trial &Made) {
    const auto IsSmall = [](const auto &Guess) { return Guess.second <= WarpSize; };
    return llvm::all_of(Given.launch().Scenarios[Made.ScenarioIndex].Guesses, IsSmall) &&
           shows(Made, Seen);
  });
}

static Answer needsAimedValues(const Case &Given) {
  return Given.scenario().IsAimed && Given.restsOnGuess() && !Given.isMeant();
}

static Answer sparesAnInstance(const Case &Given) { return Given.SparesAnInstance; }

using enum Outcome;

static constexpr Policy WitnessPolicies[] = {
    {"harmless-race", Dismiss, isHarmlessRace, "the order of the accesses cannot change a result"},
    {"rejected-values", Dismiss, hasRejectedValues,
     "the kernel's own assertions rule out the guesses or the input that it needs"},
    {"guessed-overrun", Dismiss, followsGuessedOverrun,
     "the same guesses overrun an array, so they are not the ones that are meant"},
    {"racing-read", Dismiss, isRacingRead, "the bytes are unwritten only since a race came first"},
    {"input-finite", Possible, needsNotANumber, "input may be meant to hold no NaN",
     "input is finite"},
    {"corrupted-value", Possible, usesCorruptedValue,
     "it depends on shared values that an earlier fault may have changed"},
    {"input-in-range", Possible, needsInputOutOfRange,
     "input gives the index or its bound, and may be meant to fit", "input is in range"},
    {"input-distinct", Possible, needsRepeatedInput,
     "input steers both stores, and may be meant for distinct places or for one thread",
     "input is distinct"},
    {"input-uniform", Possible, needsUnevenInput,
     "lengths and offsets that are input may be the same across the block"},
    {"input-covers", Possible, needsInputThatSkipsWrites,
     "other input may have the bytes written, or not have them read"},
    {"input-ends-loop", Possible, needsEndlessInput,
     "the indices come from input that never ended a loop, which the kernel is not meant for"},
    {"starved-warp", Possible, needsStarvedWarp,
     "a warp that can run would have to be held up for a whole phase"},
    {"assertions-ignored", Possible, ignoresAssertions, "its values fail the kernel's assertions"},
    {"free-block", Possible, hasFreeBlock,
     "nothing ties the guessed block to the sizes that it depends on"},
    {"unlikely-rows", Possible, hasUnlikelyRows,
     "the guessed block has rows that are not warps, which the kernel seems to need"},
    {"free-bytes", Possible, hasFreeBytes,
     "nothing ties a term of the byte count to the kernel's arguments"},
    {"other-target", Possible, isForOtherTarget,
     "the launch is for another GPU, for which the kernel's sizes may differ"},
    {"unseen-guard", Possible, mayHaveUnseenGuard,
     "host code that was not read may rule out the count that misaligns the partition"},
    {"count-of-pairs", Possible, needsOddCountOfPairs,
     "the count is odd, and the kernel handles its elements in pairs"},
    {"guessed-template", Possible, dependsOnGuessedTemplate,
     "guessed template arguments need not fit together, which can upset any size or index"},
    {"run-in-full", Dismiss, isSupersededByFullRun,
     "the same run with no round skipped counts in its place"},
    {"lost-rounds", Open, followsLostRounds,
     "it may come from rounds that were skipped, and the run in full did not end"},
    {"left-loop", Open, followsLeftLoop, "it may come from a loop on input that was left early"},
    {"made-up-value", Open, usesMadeUpValue, "it depends on a value that is not modelled"},
    {"unwritten-value", Open, usesUnwrittenValue, "it depends on bytes that no thread wrote"},
    {"unknown-instruction", Open, followsUnknownInstruction,
     "an instruction or a call that is not modelled may prevent it"},
};

static constexpr Policy FaultPolicies[] = {
    {"established", Report, isEstablished, "another launch or instantiation has shown it"},
    {"garbage-unused", Dismiss, hasGarbageEffect<GarbageEffect::None>,
     "other garbage leaves the output as it is"},
    {"garbage-unconfirmed", Open, hasGarbageEffect<GarbageEffect::Unknown>,
     "no run could tell whether the unwritten bytes change the output"},
    {"absence-contradicted", Dismiss, isAbsenceContradicted,
     "another run needs what this one did not"},
    {"discarded-read", Possible, isReadDiscarded,
     "the value is never used, as after a pipelined loop's last prefetch"},
    {"clean-run", Possible, hasCleanRun, "other input or other guesses avoid it"},
    {"garbage-masked", Possible, isGarbageMaskedElsewhere,
     "for other guesses the unwritten bytes may not reach the output"},
    {"large-guess", Possible, needsLargeGuess,
     "a fixed array that is indexed by a size assumes that the size is small"},
    {"aimed-values", Possible, needsAimedValues,
     "only values that the solver chose show it, and others like them may not"},
    {"other-variant", Possible, isClearedByAnotherVariant,
     "the host picks the block or the bytes by a value that is not seen, and another pick fits"},
    {"some-instantiations", Possible, sparesAnInstance,
     "other guessed template arguments avoid it"},
};

llvm::ArrayRef<Policy> witnessPolicies() { return WitnessPolicies; }
llvm::ArrayRef<Policy> faultPolicies() { return FaultPolicies; }

Ruling applyPolicies(llvm::ArrayRef<Policy> Policies, const Case &Given) {
  for (const Policy &Next : Policies) {
    const Answer Said = Next.Applies(Given);
    if (const auto *Needed = std::get_if<Request>(&Said))
      return {Open, &Next, *Needed};
    if (std::get<bool>(Said))
      return {Next.Gives, &Next};
  }
  return {};
}

bool isMerelyAvoidable(const Ruling &Ruled) {
  return Ruled.By &&
         llvm::is_contained({hasCleanRun, hasFreeBlock, hasFreeBytes, needsLargeGuess,
                             needsAimedValues, isClearedByAnotherVariant, mayHaveUnseenGuard},
                            Ruled.By->Applies);
}

bool turnsOnMeaning(const Ruling &Ruled) {
  return Ruled.Result == Outcome::Possible &&
         llvm::is_contained(
             {hasCleanRun, hasFreeBlock, needsLargeGuess, needsAimedValues, hasUnlikelyRows},
             Ruled.By->Applies);
}

Answer isHiddenEvenAsPossible(const Case &Given) {
  if (claimsAbsence(Given.Seen->Id))
    return true;
  for (const Policy &Next : llvm::concat<const Policy>(WitnessPolicies, FaultPolicies))
    if (Next.Gives == Dismiss || Next.Gives == Open)
      if (const Answer Said = Next.Applies(Given);
          !std::holds_alternative<bool>(Said) || std::get<bool>(Said))
        return Said;
  return false;
}

} // namespace smem
