// What crosses a call between two files: read in the same way at the call and at the entry point.
#include "checks/frontend/dialect/Spelling.h"
#include "checks/frontend/host/Interpreter.h"
#include "llvm/ADT/StringExtras.h"

namespace smem::host {

using namespace clang;

/// The part that tells whether a pointer operand is null.
static constexpr StringRef Presence = "null";

std::vector<Interpreter::Received> Interpreter::portsOf(const Call &Made) {
  std::vector<Received> Ports;
  const auto Add = [&](unsigned Operand, Value Held, QualType Type, const std::string &Spelling) {
    if (Type->isPointerType())
      Ports.push_back({{Operand, Presence.str()}, Held, Type, Spelling});
    if (Type->isReferenceType() || (Type->isPointerType() && Type->getPointeeCXXRecordDecl())) {
      Type = Type->getPointeeType();
      Held = Heap.load(Held, size(Type));
    } else if (Type->isPointerType()) {
      return;
    }
    for (const ScalarField &Field : scalarFieldsOf(AST, Type))
      if (isInteger(Field.Type) || Field.Type->isPointerType())
        Ports.push_back({{Operand, std::to_string(Field.Offset)},
                         Held.slice(size(Type), Field.Offset, size(Field.Type)),
                         Field.Type,
                         spellMember(Spelling, Field.Path)});
    if (!Type->isRecordType() || size(Type) == 0)
      return;
    Ports.push_back({{Operand, ""}, Held, Type, Spelling});
    for (const Received &Answer : Queries.lookup(Held.hash()))
      Ports.emplace_back(Answer).Where.Operand = Operand;
  };
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Made.Callee);
      Method && Made.Receiver && Method->isImplicitObjectMemberFunction())
    Add(0, *Made.Receiver, Method->getThisType(), "");
  for (const auto [Index, Parameter] : llvm::enumerate(Made.Callee->parameters()))
    if (Index < Made.Arguments.size())
      Add(Index + 1, Made.Arguments[Index], Parameter->getType(),
          Index < Made.Written.size() ? spell(AST, Made.Written[Index]) : "");
  return Ports;
}

void Interpreter::noteQuery(const Call &Made, const Value &Object, const Value &Answer) {
  std::vector<Received> &Asked = Queries[Object.hash()];
  if (!isInteger(Made.Callee->getReturnType()) ||
      llvm::is_contained(llvm::map_range(Asked, std::mem_fn(&Received::Held)), Answer))
    return;
  std::vector<std::string> Numbers;
  for (const Value &Given : Made.Arguments) {
    const std::optional<int64_t> Number = Given.asConstant();
    if (!Number)
      return;
    Numbers.push_back(std::to_string(*Number));
  }
  Asked.push_back(
      {{0, Made.Callee->getQualifiedNameAsString() + "(" + llvm::join(Numbers, ",") + ")"},
       Answer,
       Made.Callee->getReturnType(),
       spell(AST, Made.Site)});
}

void Interpreter::recordOutsideCall(const Call &Made) {
  TracedLaunch Traced{.Target = Made.Callee, .Missed = Heap.Now.Missed};
  Traced.Written.Site = stackAt(*Made.Site);
  Traced.Written.Guards = Heap.Now.Taken.conditions();
  for (const Received &Passed : portsOf(Made)) {
    ++Steps;
    if (Passed.Where.Part.empty()) {
      Traced.Objects.emplace_back(Passed.Where.Operand, Passed.Held.hash());
    } else if (!Passed.Held.as<Opaque>() || Result.Unknowns.isKnown(Passed.Held)) {
      Traced.Ports.push_back(Passed.Where);
      Traced.Written.Arguments.emplace_back().Given.Value =
          Passed.Type->isPointerType() ? Result.Unknowns.presenceOf(Passed.Held)
                                       : Result.Unknowns.integerOf(Passed.Held, Passed.Type,
                                                                   [&] { return Passed.Spelling; });
    }
  }
  Steps += static_cast<int64_t>(Traced.Written.Guards.size());
  Result.Launches.push_back(std::move(Traced));
}

void Interpreter::nameEntryPorts(const Call &Entry) {
  Heap.Now = {}; // So that each object holds what it did at the start.
  for (const Received &Given : portsOf(Entry)) {
    if (!Given.Where.Part.empty()) {
      Result.Unknowns.noteReceived(Given.Held, Given.Where);
      continue;
    }
    for (TracedLaunch &Outside : Result.Launches)
      for (const auto &[Operand, Contents] : Outside.Objects)
        if (Contents == Given.Held.hash())
          Outside.Forwarded.push_back({Given.Where.Operand, Operand});
  }
}

} // namespace smem::host
