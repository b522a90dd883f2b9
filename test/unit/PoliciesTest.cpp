// Each policy has a ledger on which it decides, and a near twin on which it does not.
#include "checks/verdict/Policies.h"
#include "checks/verdict/Verdict.h"
#include "llvm/ADT/STLExtras.h"
#include "gmock/gmock.h"

namespace smem {
namespace {

/// One launch of one kernel, whose one run shows a race between its sites 0 and 1.
struct Bench {
  Bench() {
    Subject->Variables = {{.Name = "s", .Size = 256}};
    Instance.Sites = {{.IsSharedAccess = true}, {.IsSharedAccess = true}, {.WritesOutput = true}};
    Source->Site = {{.Where = {"k.cu", 9, 1}}};
    addScenario(256);
    addTrial(0, Fill::Small).Runs.front().Observations = {
        {.Id = Check::MissingSync, .Site = 0, .OtherSite = 1, .Variable = 0}};
    seen().Race.Intervals = {1, 1};
  }

  Run finishedRun() const {
    return {.Stats = std::vector<SiteStats>(Instance.Sites.size(),
                                            {.Executions = 64, .Threads = 64, .Intervals = 1})};
  }
  size_t addScenario(int64_t Guess) {
    Launched.Scenarios.push_back({.Values = {.Block = {64, 1, 1}}, .Guesses = {{"n", Guess}}});
    return Launched.Scenarios.size() - 1;
  }
  /// It shows nothing.
  Trial &addTrial(size_t ScenarioIndex, Fill Input) {
    Launched.Tried[{ScenarioIndex, Input}] = Launched.Trials.size();
    Trial &Made = Launched.Trials.emplace_back(ScenarioIndex, Input);
    Made.add(finishedRun());
    return Made;
  }
  Run &run() { return Launched.Trials.front().Runs.front(); }
  Observation &seen() { return run().Observations.back(); }
  Observation &become(Check Id) {
    seen().Id = Id;
    seen().OtherSite = isRace(Id) ? 1 : NoSite;
    return seen();
  }
  void showFirst(const Observation &Earlier) {
    run().Observations.insert(run().Observations.begin(), Earlier);
  }
  /// Replays then show the read again, with an output that does or does not follow the garbage.
  void readGarbage(bool ReachesOutput) {
    become(Check::UninitializedRead);
    OnReplay = [this, ReachesOutput](size_t, Run &Made) {
      Made.Observations = {seen()};
      Made.Observations.front().Garbage.Output = ReachesOutput ? Made.Settings.GarbageByte : 0;
    };
  }
  void misalignByCount() {
    become(Check::Misaligned).PartitionIsMisaligned = true;
    seen().On.Address = basis::Guess;
  }

  /// Makes the replays that the policies ask for, and refuses the trials.
  Ruling rule() {
    for (;;) {
      Given.From = &run();
      Given.Seen = &seen();
      Ruling Ruled = applyPolicies(witnessPolicies(), Given);
      if (!Ruled.By)
        Ruled = applyPolicies(faultPolicies(), Given);
      if (!Ruled.Needs)
        return Ruled;
      if (const auto *Asked = std::get_if<TrialRequest>(&Ruled.Needs->What)) {
        Instance.Launches[Asked->LaunchIndex].Tried.try_emplace(Asked->Key);
        continue;
      }
      const auto [TrialIndex, Settings] = std::get<ReplayRequest>(Ruled.Needs->What);
      Run Made = finishedRun();
      Made.Settings = Settings;
      OnReplay(TrialIndex, Made);
      Launched.Trials[TrialIndex].Replays[Settings] = std::move(Made);
    }
  }

  std::shared_ptr<Kernel> Subject = std::make_shared<Kernel>();
  std::shared_ptr<Launch> Source = std::make_shared<Launch>();
  Ledger Book;
  InstanceRecord &Instance = Book.Instances.emplace_back(Subject);
  LaunchRecord &Launched = Instance.Launches.emplace_back(Source);
  Case Given{&Instance};
  std::function<void(size_t TrialIndex, Run &Made)> OnReplay = [](size_t, Run &) {};
};

constexpr Basis when(bool Applies, Basis Flags) { return Applies ? Flags : 0; }

/// Sets up the ledger on which the policy applies, or its twin.
using Setup = void (*)(Bench &, bool Applies);

const std::map<llvm::StringRef, Setup> &setups() {
  static const std::map<llvm::StringRef, Setup> All = {
      {"harmless-race",
       [](Bench &B, bool Applies) {
         B.seen().Race.Because = Applies ? Harmless::SameValue : Harmless::No;
       }},
      {"rejected-values",
       [](Bench &B, bool Applies) {
         B.run().End = B.Launched.Trials.front().End = Ending::Rejected;
         B.run().RejectedOn = Applies ? basis::Guess : basis::Loaded;
       }},
      {"guessed-overrun",
       [](Bench &B, bool Applies) {
         B.showFirst({.Id = Check::OutOfBounds, .Site = 2, .On = {when(Applies, basis::Guess)}});
         B.addTrial(B.addScenario(8), Fill::Small);
       }},
      {"racing-read",
       [](Bench &B, bool Applies) {
         B.readGarbage(true);
         B.showFirst({.Id = Check::MissingSync, .Site = 1, .OtherSite = SiteId(Applies ? 0 : 2)});
       }},
      {"corrupted-value",
       [](Bench &B, bool Applies) {
         B.become(Check::OutOfBounds).On.Address = basis::Loaded;
         B.seen().LoadedFrom = Applies ? storageBit(*B.Subject, 0) : 0;
         B.showFirst({.Id = Check::MissingSync, .Site = 1, .OtherSite = 2, .Variable = 0});
       }},
      {"input-in-range",
       [](Bench &B, bool Applies) {
         B.become(Check::OutOfBounds).On.Address = Applies ? basis::Data : basis::Masked;
       }},
      {"input-distinct",
       [](Bench &B, bool Applies) {
         B.seen().Race.Steering = basis::Data;
         B.seen().Race.AreStores = Applies;
       }},
      {"input-finite",
       [](Bench &B, bool Applies) {
         B.Launched.Trials.front().Input = Applies ? Fill::NotANumber : Fill::Small;
       }},
      {"input-uniform",
       [](Bench &B, bool Applies) {
         B.become(Check::DivergentBarrier).On.Control = Applies ? basis::DataBound : basis::Data;
       }},
      {"input-covers",
       [](Bench &B, bool Applies) {
         B.readGarbage(true);
         B.seen().Garbage.WriteGuards = when(Applies, basis::Data);
       }},
      {"input-ends-loop",
       [](Bench &B, bool Applies) {
         B.seen().On.Address = basis::Data | basis::Loaded;
         B.seen().AfterLeftLoop = Applies;
       }},
      {"assertions-ignored",
       [](Bench &B, bool Applies) { B.run().Settings.IgnoresAssertions = Applies; }},
      {"free-block",
       [](Bench &B, bool Applies) {
         B.Launched.BlockIsFree = true;
         B.seen().On.Address = when(Applies, basis::Guess);
       }},
      {"unlikely-rows",
       [](Bench &B, bool Applies) { B.Launched.Scenarios[0].HasUnlikelyRows = Applies; }},
      {"free-bytes",
       [](Bench &B, bool Applies) {
         B.Launched.BytesAreFree = true;
         B.become(Applies ? Check::LaunchSize : Check::OutOfBounds);
       }},
      {"other-target",
       [](Bench &B, bool Applies) {
         B.Launched.Scenarios[0].IsForOtherTarget = true;
         B.become(Applies ? Check::OutOfBounds : Check::MissingSync);
       }},
      {"unseen-guard",
       [](Bench &B, bool Applies) {
         B.misalignByCount();
         B.Source->Incomplete = Applies;
       }},
      {"count-of-pairs",
       [](Bench &B, bool Applies) {
         B.misalignByCount();
         B.Launched.Scenarios[0].HasOddCountOfPairs = Applies;
       }},
      {"guessed-template",
       [](Bench &B, bool Applies) {
         B.Subject->GuessedTemplateArguments = true;
         B.become(Applies ? Check::OutOfBounds : Check::MissingSync);
       }},
      {"run-in-full",
       [](Bench &B, bool Applies) {
         B.seen().AfterSkipping = true;
         B.seen().On.AfterLostRounds = Applies;
       }},
      {"lost-rounds",
       [](Bench &B, bool Applies) {
         B.seen().AfterSkipping = true;
         B.seen().On.AfterLostRounds = Applies;
         B.OnReplay = [](size_t, Run &Made) { Made.End = Ending::OutOfSteps; };
       }},
      {"left-loop",
       [](Bench &B, bool Applies) { B.become(Check::DivergentBarrier).AfterLeftLoop = Applies; }},
      {"made-up-value",
       [](Bench &B, bool Applies) { B.seen().On.Stored = Applies ? basis::MadeUp : basis::Data; }},
      {"unwritten-value",
       [](Bench &B, bool Applies) { B.seen().On.Control = when(Applies, basis::Garbage); }},
      {"unknown-instruction",
       [](Bench &B, bool Applies) { B.seen().On.AfterUnknownInstruction = Applies; }},
      {"garbage-unused", [](Bench &B, bool Applies) { B.readGarbage(!Applies); }},
      {"garbage-unconfirmed",
       [](Bench &B, bool Applies) {
         B.readGarbage(true);
         if (Applies)
           B.OnReplay = [](size_t, Run &Made) { Made.End = Ending::OutOfSteps; };
       }},
      {"absence-contradicted",
       [](Bench &B, bool Applies) {
         B.become(Check::RedundantBarrier);
         Trial &Other = B.addTrial(0, Fill::Medium);
         if (!Applies)
           Other.Runs.front().Observations = {B.seen()};
       }},
      {"discarded-read",
       [](Bench &B, bool Applies) {
         B.Instance.Sites[1].IsInLoop = true;
         B.seen().AffectedRead = {1, 1};
         B.OnReplay = [Applies](size_t, Run &Made) { Made.UsedWatchedRead = !Applies; };
       }},
      {"clean-run",
       [](Bench &B, bool Applies) {
         B.seen().On.Control = basis::Guess;
         // A run that stops short of the race's round says nothing against it.
         B.seen().Race.Intervals[0] = Applies ? 1 : 2;
         B.addTrial(B.addScenario(8), Fill::Small);
       }},
      {"garbage-masked",
       [](Bench &B, bool Applies) {
         B.readGarbage(true);
         B.seen().On.Address = basis::Guess;
         B.addTrial(B.addScenario(8), Fill::Small).Runs.front().Observations = {B.seen()};
         B.OnReplay = [Applies, Usual = B.OnReplay](size_t TrialIndex, Run &Made) {
           Usual(TrialIndex, Made);
           if (Applies && TrialIndex == 1)
             Made.Observations.front().Garbage.Output.reset();
         };
       }},
      {"large-guess",
       [](Bench &B, bool Applies) {
         B.become(Check::OutOfBounds).On.Address = basis::Guess;
         B.Launched.Scenarios[0].Guesses = {{"n", Applies ? 256 : 8}};
       }},
      {"aimed-values",
       [](Bench &B, bool Applies) {
         B.seen().On.Control = basis::Guess;
         B.Launched.Scenarios[0].IsAimed = true;
         B.Launched.Meanings[{Check::MissingSync, 0, 1}].IsMeant = !Applies;
       }},
      {"other-variant",
       [](Bench &B, bool Applies) {
         B.become(Check::OutOfBounds);
         B.Launched.Scenarios[0].Values.BlockGuessed = true;
         LaunchRecord &Other = B.Instance.Launches.emplace_back(B.Launched);
         if (Applies)
           Other.Trials.front().Runs.front().Observations.clear();
       }},
      {"starved-warp",
       [](Bench &B, bool Applies) {
         B.become(Check::InvalidOperation).Phases =
             Applies ? PhaseFault::Missed : PhaseFault::Bytes;
       }},
      {"some-instantiations", [](Bench &B, bool Applies) { B.Given.SparesAnInstance = Applies; }},
      {"established", [](Bench &B, bool Applies) { B.Given.IsEstablished = Applies; }},
  };
  return All;
}

std::vector<const Policy *> allPolicies() {
  std::vector<const Policy *> All;
  for (const Policy &Each : llvm::concat<const Policy>(witnessPolicies(), faultPolicies()))
    All.push_back(&Each);
  return All;
}

class EachPolicy : public testing::TestWithParam<const Policy *> {};

TEST_P(EachPolicy, DecidesItsCaseAndSparesTheTwin) {
  const Policy &Tested = *GetParam();
  ASSERT_TRUE(setups().contains(Tested.Name)) << "add a setup for it";
  Bench Firing;
  setups().at(Tested.Name)(Firing, true);
  const Ruling Ruled = Firing.rule();
  ASSERT_NE(Ruled.By, nullptr);
  EXPECT_EQ(Ruled.By->Name.str(), Tested.Name.str());
  EXPECT_EQ(Ruled.Result, Tested.Gives);

  Bench Twin;
  setups().at(Tested.Name)(Twin, false);
  const Ruling Spared = Twin.rule();
  EXPECT_EQ(Spared.By ? Spared.By->Name.str() : "", "");
  EXPECT_EQ(Spared.Result, Outcome::Report);
}

INSTANTIATE_TEST_SUITE_P(Policies, EachPolicy, testing::ValuesIn(allPolicies()),
                         [](const auto &Info) {
                           std::string Name = Info.param->Name.str();
                           std::ranges::replace(Name, '-', '_');
                           return Name;
                         });

TEST(Policies, ReadThatWasDiscardedElsewhereStaysSoIfItsReplayDoesNotEnd) {
  for (const bool WasDiscarded : {false, true}) {
    Bench B;
    setups().at("discarded-read")(B, true);
    B.OnReplay = [](size_t, smem::Run &Made) { Made.End = Ending::OutOfSteps; };
    B.Given.WasDiscarded = WasDiscarded;
    EXPECT_EQ(B.rule().Result, WasDiscarded ? Outcome::Possible : Outcome::Report);
  }
}

KernelStatus statusAfter(llvm::function_ref<void(Bench &)> Change) {
  Bench B;
  B.run().Observations.clear();
  Change(B);
  return statusOf(decide(B.Book, {}).Owed.Covered);
}

TEST(Ledger, ApproximationOpensTheKernelUnlessALikeRunMakesUpForIt) {
  const auto LoseRounds = [](Bench &B) { B.run().Approximations = {{GapKind::LostRounds}}; };
  EXPECT_EQ(statusAfter([](Bench &) {}), KernelStatus::Checked);
  EXPECT_EQ(statusAfter(LoseRounds), KernelStatus::Partial);
  EXPECT_EQ(statusAfter([&](Bench &B) {
              LoseRounds(B);
              B.addTrial(0, Fill::Medium);
            }),
            KernelStatus::Checked);
  EXPECT_EQ(statusAfter([&](Bench &B) {
              LoseRounds(B);
              B.addTrial(B.addScenario(1), Fill::Small);
            }),
            KernelStatus::Partial);
}

TEST(Ledger, ProofIsWithdrawnIfARunContradictsIt) {
  for (const bool ShowsRace : {false, true}) {
    Bench B;
    B.Launched.WasRun = true;
    B.Launched.Proved = PropertySet::allProvable();
    B.seen().Facts.First = B.seen().Facts.Second = AccessEvidence();
    if (!ShowsRace)
      B.run().Observations.clear();
    const PropertySet Proved = decide(B.Book, {}).Owed.Covered.Proved;
    EXPECT_TRUE(Proved.contains(Property::Bounds));
    EXPECT_EQ(Proved.contains(Property::RaceFreedom), !ShowsRace);
  }
}

TEST(Ledger, GoalThatNoRunReachedOpensTheKernel) {
  for (const bool IsReached : {false, true})
    EXPECT_EQ(
        statusAfter([&](Bench &B) { B.Instance.Goals = {{GapKind::NoSecondRound, 1, IsReached}}; }),
        IsReached ? KernelStatus::Checked : KernelStatus::Partial);
}

} // namespace
} // namespace smem
