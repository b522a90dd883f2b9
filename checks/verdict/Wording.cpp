#include "checks/verdict/Wording.h"
#include "checks/model/Phrases.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ScopedPrinter.h"
#include <set>

namespace smem {

static void describeLaunchSize(const Observation &Seen, const Evidence &Facts, Finding &Result) {
  const uint64_t Given = Facts.Values.DynamicBytes.value_or(0);
  const std::string &Spelling = Facts.Source->DynamicBytes.Spelling;
  Result.Notes.insert(Result.Notes.begin(), {Seen.Where, Seen.Message.spell(false) + " here"});
  Result.Message = llvm::formatv(
      "this launch gives '{0}' {1}, but it {2} {3}", Facts.Subject->Name,
      Given == 0 && (Spelling.empty() || Spelling == "0")
          ? "no dynamic shared memory"
          : countOf(Given, "byte") + asFormula(Given, Spelling) + " of dynamic shared memory",
      Result.Possible ? "may need" : "needs", countOf(Facts.NeededBytes, "byte"));
  if (const Location &Count = Facts.Source->DynamicBytesWhere;
      Count.isValid() && Count.Line != Result.Where.Line)
    Result.Notes.push_back({Count, "the byte count is set here"});
}

static std::string spellShape(const Dim3 &Shape) {
  if (Shape[1] == 1 && Shape[2] == 1)
    return countOf(Shape[0], "thread");
  return llvm::formatv("{0}x{1}{2} threads", Shape[0], Shape[1],
                       Shape[2] == 1 ? "" : "x" + std::to_string(Shape[2]));
}

/// Leaves out the innermost template arguments, and then the last, until it fits a line or so.
static std::string shortened(std::string Instance) {
  constexpr size_t MaxLength = 160;
  for (int Deepest = 3; Instance.size() > MaxLength && Deepest > 0; --Deepest) {
    std::string Shorter;
    int Depth = 0;
    for (const char Letter : Instance) {
      Depth -= static_cast<int>(Letter == '>');
      if (Depth <= Deepest)
        Shorter += Letter;
      if (Letter == '<' && Depth++ == Deepest)
        Shorter += "...";
    }
    Instance = std::move(Shorter);
  }
  return Instance.size() > MaxLength ? Instance.substr(0, Instance.rfind(',', MaxLength)) + ", ...>"
                                     : Instance;
}

static std::string spellInputWords(const ConcreteLaunch &Values) {
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> Numbers;
  for (const InputChoices &OfSite : llvm::make_second_range(Values.InputWords))
    for (const InputChoice &Word : OfSite)
      if (const auto *Whole = std::get_if<int64_t>(&Word))
        Numbers.insert(std::to_string(*Whole));
      else if (const auto *Real = std::get_if<double>(&Word))
        Numbers.insert(llvm::to_string(llvm::format("%g", *Real)));
  return llvm::join(Numbers, " and ");
}

static std::string circumstancesOf(const Case &Given, bool IsPossible) {
  const Kernel &Subject = Given.subject();
  const Observation &Seen = *Given.Seen;
  const ConcreteLaunch &Values = Given.values();
  const bool GuessMatters = ((Seen.On.all() | Seen.Garbage.WriteGuards) & basis::Guess) != 0 ||
                            Values.BlockGuessed || (standsAtLaunch(Seen.Id) && Values.BytesGuessed);
  std::string Text;
  if (Subject.Instance != Subject.Name)
    Text += (Subject.GuessedTemplateArguments ? ", guessing '" : ", as '") +
            shortened(Subject.Instance) + "'";
  if (const std::string Guesses = Given.scenario().describeGuesses();
      GuessMatters && !Guesses.empty())
    Text += (IsPossible ? ", if " : Given.isMeant() ? ", when " : ", for example with ") + Guesses;
  if (const Dim3 &Block = Given.From->Settings.BlockIndex; Block != Dim3{})
    Text += llvm::formatv(", in block ({0}, {1}, {2})", Block[0], Block[1], Block[2]);
  if (const std::string Words = spellInputWords(Values); !Words.empty() && Given.restsOnInput())
    Text += ", where it reads " + Words + " from global memory";
  if (IsPossible && Given.restsOnInput())
    Text += ", if the input is not restricted";
  return Text;
}

static void noteLaunch(const Case &Given, Finding &Result) {
  const CallStack &Site = Given.launch().Source->Site;
  const std::string How =
      spellShape(Given.values().Block) + circumstancesOf(Given, Result.Possible);
  if (Site.empty()) {
    const std::string Why = Given.Instance->Launches.size() > 1
                                ? "none of its launches could be run"
                                : "no launch is in sight";
    Result.Notes.push_back({Given.subject().Where, Why + "; shown with " + How});
    return;
  }
  Result.Notes.push_back({userLocation(Site), "launched here with " + How});
  if (standsAtLaunch(Result.Id))
    noteCalls(Site, Result.Notes);
}

Finding findingOf(const Judgement &Judged) {
  const Case &Given = Judged.Of;
  const Observation &Seen = *Given.Seen;
  const bool IsPossible = Judged.Ruled.Result == Outcome::Possible;
  Evidence Facts = Seen.Facts;
  Facts.Subject = Given.Instance->Subject;
  Facts.Source = Given.launch().Source;
  Facts.Values = Given.values();
  Facts.RestsOnInput = IsPossible && Given.restsOnInput();
  Facts.RestsOnGuessedSize = !Given.isMeant() && Seen.Id != Check::LaunchSize &&
                             ((Seen.On.Address & basis::Guess) != 0 || Facts.Values.BlockGuessed);
  Facts.Assumption = Judged.Assumption;
  Facts.CanCheckAssumption =
      Given.meaning() && Given.meaning()->IsCode && Judged.Assumption == Given.meaning()->Condition;
  Facts.LacksSecondRound =
      isRace(Seen.Id) && (Given.ranOnceInLoop(Seen.Site) || Given.ranOnceInLoop(Seen.OtherSite));
  for (const Goal &Aim : Given.Instance->Goals)
    if (!Aim.IsReached && Aim.IfMissed == GapKind::NoSecondRound)
      Facts.UntestedLoops.push_back(Aim.Where);

  Finding Result{Seen.Id,
                 standsAtLaunch(Seen.Id) ? userLocation(Facts.Source->Site) : Seen.Where,
                 Seen.Message.spell(IsPossible),
                 Facts.Subject->Name,
                 Seen.Variable ? Facts.Subject->Variables[*Seen.Variable].Name : "",
                 Seen.Notes,
                 IsPossible};
  for (const Frame &Call : standsAtLaunch(Seen.Id) ? CallStack() : Seen.Stack)
    if (!Call.InLibrary && Call.Where != Result.Where)
      Result.Frames.push_back(Call.Where);
  if (Seen.Id == Check::LaunchSize)
    describeLaunchSize(Seen, Facts, Result);
  noteLaunch(Given, Result);
  if (!IsPossible && Given.isMeant() && Given.meaning()->Why)
    Result.Notes.push_back(*Given.meaning()->Why);
  Result.Witness = std::make_shared<const Evidence>(std::move(Facts));
  return Result;
}

Finding findingOf(llvm::ArrayRef<const Judgement *> Group) {
  Finding Result = findingOf(*Group.front());
  // A phase that slips tells which wait or count is to blame for a race.
  const auto *Slip = llvm::find_if(
      Group, [](const Judgement *Each) { return Each->Of.Seen->Phases == PhaseFault::Unordered; });
  if (isRace(Result.Id) && Slip != Group.end()) {
    const Observation &Seen = *(*Slip)->Of.Seen;
    Result.Notes.push_back({Seen.Where, Seen.Message.spell(Result.Possible)});
    if (!Seen.Notes.empty())
      Result.Notes.push_back(Seen.Notes.back());
  }
  return Result;
}

} // namespace smem
