#include "tool/run/Answers.h"
#include "tool/run/Cache.h"
#include "tool/run/Serialization.h"
#include "tool/support/Paths.h"
#include <set>

namespace smem::tool {

/// Each costs a parse, and a function with more callers is open to nearly any values.
constexpr size_t MaxUsersRead = 8;
constexpr size_t UsersReadOfMany = 2;
/// Overloads and other programs' functions share a name.
constexpr size_t MaxDefinersRead = 3;

const OutsideUses &Answers::usesOf(const Symbol &Defined) {
  const auto [Entry, IsNew] = Uses.try_emplace(Defined);
  OutsideUses &Found = Entry->second;
  if (!IsNew || Defined.Name.empty())
    return Found;
  Symbol Written = Defined;
  Written.Mangled.clear();
  if (!UsersByName.contains(Written))
    UsersByName[Written] = Links.usersOf(Written);
  const Users &Named = UsersByName[Written];

  // Each use of the name has to be one that was read. One may be behind an `#if`, in a template
  // that nothing instantiates, in broken code, or hand the function to Python.
  std::map<std::string, std::set<Location>> Explained;
  const auto Explain = [&](const Symbol &Used, const Location &Where) {
    if (Used.Name == Defined.Name)
      Explained[realPath(Where.File)].insert(Where);
    return Used.Mangled == Defined.Mangled;
  };
  const size_t ToRead =
      Defined.IsKernel || Named.Units.size() <= MaxUsersRead ? MaxUsersRead : UsersReadOfMany;
  for (const auto [Index, User] : llvm::enumerate(Named.Units)) {
    const Summary *Read = Index < ToRead ? SummaryOf(*User) : nullptr;
    const bool IsClient = isClientOf(User->File, Defined.File);
    if (!Read) {
      if (!Defined.IsKernel && !IsClient)
        Found.Unread.push_back(User->File);
      continue;
    }
    for (const Route &Way : Read->Routes)
      if (Explain(Way.Target, userLocation(Way.Written.Site))) {
        Found.Seen.Routes.push_back(Way);
        Found.IsUsedByProject |= !IsClient;
      }
    for (const StandingOptIn &Call : Read->OptIns)
      if (Explain(Call.Kernel, Call.Where))
        Found.Seen.OptIns.push_back(Call);
  }
  // A kernel is also named in queries and in `decltype`, which launch nothing.
  for (const auto &[File, Count] : Named.Uses)
    if (Explained[File].size() < (Defined.IsKernel ? 1 : Count))
      Found.Unread.push_back(File);
  return Found;
}

std::vector<ParseRequest> Answers::definersOf(const Symbol &Called) {
  const auto [Entry, IsNew] = Definers.try_emplace(Called);
  if (IsNew && !Called.Name.empty())
    for (const Unit *File : Links.definersOf(Called.Name, Called.File))
      if (!File->Jobs.empty() && Entry->second.size() < MaxDefinersRead)
        Entry->second.emplace_back(File->Jobs.front().Request).CacheDirectory = CacheDirectory;
  return Entry->second;
}

std::string Answers::digestOfAnswer(const Question &Asked) const {
  if (!Asked.IsForDefiners)
    return digestOf(serialize(Uses.at(Asked.About)));
  std::string Requests;
  for (const ParseRequest &Request : Definers.at(Asked.About))
    Requests += serialize(Job{Request});
  return digestOf(Requests);
}

std::vector<Question> Answers::questions() const {
  std::vector<Question> All;
  for (const Symbol &About : llvm::make_first_range(Uses))
    All.push_back({About, /*IsForDefiners=*/false});
  for (const Symbol &About : llvm::make_first_range(Definers))
    All.push_back({About, /*IsForDefiners=*/true});
  for (Question &Asked : All)
    Asked.AnswerDigest = digestOfAnswer(Asked);
  return All;
}

bool Answers::areAsBefore(llvm::ArrayRef<Question> Earlier) {
  return llvm::all_of(Earlier, [&](const Question &Asked) {
    if (Asked.IsForDefiners)
      definersOf(Asked.About);
    else
      usesOf(Asked.About);
    return digestOfAnswer(Asked) == Asked.AnswerDigest;
  });
}

} // namespace smem::tool
