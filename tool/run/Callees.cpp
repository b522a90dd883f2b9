#include "tool/run/Callees.h"
#include "checks/link/Link.h"
#include "tool/project/Tree.h"
#include "tool/support/Paths.h"

namespace smem::tool {

/// A call that passes only pointers, flags and open values can cause no fault of its own.
static bool givesNumbers(const Route &Call) {
  return Call.Target.IsKernel || llvm::any_of(Call.Written.Arguments, [](const Argument &Passed) {
           const HostExpr Value = Passed.Given.Value.withoutConversions();
           return !Value.isCondition() && !Value.asUnknown();
         });
}

namespace {

class CalleeSearch {
public:
  CalleeSearch(const Plan &Whole, Linkage &Links, const JobRunner &Workers)
      : Links(Links), Workers(Workers) {
    for (const PlannedFile &Each : Whole.Files)
      if (Each.OnlyFor.empty())
        Planned.insert_range(Each.Main->Files.keys());
  }

  /// `Entry` is the function of `Caller` that `Input` leads to, `Depth` calls away.
  void follow(const Unit &Input, const Unit &Caller, const Symbol &Entry, unsigned Depth) {
    if (Depth > MaxOutsideCalls || !Followed.emplace(&Input, &Caller, Entry.Mangled).second ||
        !mayLeadOutOfPlan(Caller))
      return;
    const Summary *Read = Workers.summaryOf(Caller);
    for (const Route &Call : Read ? llvm::ArrayRef(Read->Routes) : llvm::ArrayRef<Route>()) {
      if (Depth == 0 ? !givesNumbers(Call) : Call.Entry.Mangled != Entry.Mangled)
        continue;
      for (const Unit *Callee : definersOf(Call.Target.Name, Caller)) {
        if (!Planned.contains(realPath(Callee->File)) && Links.mentions(*Callee, "__global__") &&
            (Call.Target.IsKernel || Links.mentions(*Callee, "__shared__")))
          add(*Callee, Input, Call.Target.Name);
        if (!Call.Target.IsKernel)
          follow(Input, *Callee, Call.Target, Depth + 1);
      }
    }
  }

  std::vector<PlannedFile> Found;

private:
  std::vector<const Unit *> definersOf(const std::string &Name, const Unit &Caller) {
    const auto [Entry, IsNew] = Definers.try_emplace({&Caller, Name});
    if (IsNew && !Name.empty())
      llvm::copy_if(Links.definersOf(Name, Caller.File), std::back_inserter(Entry->second),
                    [&](const Unit *Each) {
                      return Links.mayLinkTo(Caller, {.Name = Name, .File = Each->File});
                    });
    return Entry->second;
  }

  /// Spares most files a second parse.
  bool mayLeadOutOfPlan(const Unit &Caller) {
    const std::vector<std::string> Names = Links.outsideNamesOf(Caller);
    const auto IsLeftOut = [&](const std::string &File) {
      return kindOf(File) == FileKind::CudaSource && !Planned.contains(realPath(File));
    };
    return !Names.empty() && llvm::any_of(Links.sourcesAround(Caller.File), IsLeftOut) &&
           llvm::any_of(Names, [&](const std::string &Name) {
             return llvm::any_of(definersOf(Name, Caller), [&](const Unit *Callee) {
               return !Planned.contains(realPath(Callee->File));
             });
           });
  }

  void add(const Unit &Callee, const Unit &Input, const std::string &Entry) {
    auto Known = std::ranges::find(Found, &Callee, &PlannedFile::Main);
    if (Known == Found.end())
      Known = Found.insert(Known, {&Callee});
    Known->OnlyFor.push_back(Input.File);
    Known->Entries.insert(Entry);
  }

  Linkage &Links;
  const JobRunner &Workers;
  llvm::StringSet<> Planned; ///< By real path.
  std::set<std::tuple<const Unit *, const Unit *, std::string>> Followed;
  std::map<std::pair<const Unit *, std::string>, std::vector<const Unit *>> Definers;
};

} // namespace

std::vector<PlannedFile> calleesOf(llvm::ArrayRef<const Unit *> Callers, const Plan &Whole,
                                   Linkage &Links, const JobRunner &Workers) {
  CalleeSearch Search(Whole, Links, Workers);
  for (const Unit *Caller : Callers)
    Search.follow(*Caller, *Caller, {}, 0);
  return std::move(Search.Found);
}

} // namespace smem::tool
