// smem-unbacked-pointer: a shared pointer is used as an array and never assigned.

#include "checks/frontend/declarations/DeclarationText.h"
#include "checks/frontend/declarations/SourceRules.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/AST/Expr.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

using namespace clang;

namespace {

/// Whether `Tokens` assign `Name` or take its address, even in code that the AST lacks.
bool mayAssign(llvm::ArrayRef<RawToken> Tokens, llvm::StringRef Name) {
  for (; Tokens.size() > 2; Tokens = Tokens.drop_front()) {
    if (Tokens[1].Text != Name)
      continue;
    const bool ReachesPointee = Tokens[0].Kind == tok::star || Tokens[2].Kind == tok::l_square ||
                                Tokens[2].Kind == tok::arrow;
    if (!ReachesPointee && (Tokens[0].Kind == tok::amp || Tokens[2].Kind == tok::equal))
      return true;
  }
  return false;
}

bool mayBeAssignedUnseen(ParsedFile &Parsed, const SharedCode::Declaration &Declared) {
  const llvm::StringRef Name = Declared.Variable->getName();
  // An error can drop a call that takes the pointer by reference.
  const auto IsInScope = [&](const ParseError &Error) {
    return !Error.FromGuess && Parsed.text().spanOf(Error.Where).Tokens.size() == 1 &&
           (Declared.Function == nullptr ||
            covers(Parsed.sources(), Declared.Function->getSourceRange(), Error.Where));
  };
  if (llvm::any_of(Parsed.errors(), IsInScope))
    return true;
  if (Declared.Function != nullptr)
    return mayAssign(Parsed.text().spanOf(Declared.Function->getSourceRange()).Tokens, Name);
  return llvm::any_of(Parsed.facts().UserFiles, [&](const std::string &File) {
    return mayAssign(Parsed.text().wholeOf(File).Tokens, Name);
  });
}

/// The first read, if the pointer's value is read and nothing else is done with it.
const SharedCode::Use *firstRead(const SharedCode &Code, const VarDecl &Pointer) {
  const SharedCode::Use *First = nullptr;
  for (const SharedCode::Use &Used : Code.Uses) {
    // Instantiations share their pattern's location, and only they show what a use does.
    if (Used.Variable->getCanonicalDecl()->getLocation() != Pointer.getLocation() ||
        Used.Function->isTemplated())
      continue;
    if (!Used.OnlyReadsValue)
      return nullptr;
    if (First == nullptr && !Used.InHostCode)
      First = &Used;
  }
  return First;
}

/// `T *p` becomes `extern T p[]`.
std::vector<Edit> makeDynamicArray(const DeclarationText &Text) {
  const RawToken &Name = Text.name();
  const RawToken &Star = *std::prev(&Name);
  const RawToken *Shared = Text.find("__shared__");
  if (Star.Kind != tok::star || Shared == nullptr || Text.declaresOthers())
    return {};
  std::vector<Edit> Edits;
  if (const RawToken *Static = Text.find("static"))
    Edits.push_back(Text.replace(Static->Offset, Static->end(), "extern"));
  else if (Text.find("extern") == nullptr)
    Edits.push_back(Text.insertAt(Shared->Offset, "extern "));
  Edits.push_back(
      Text.replace(std::prev(&Star)->end(), Name.end(), (" " + Name.Text + "[]").str()));
  return Edits;
}

} // namespace

std::vector<SourceFinding> checkUnbackedPointers(ParsedFile &Parsed, const SharedCode &Code) {
  std::vector<SourceFinding> SourceFindings;
  for (const SharedCode::Declaration &Declared : Code.Shared) {
    const VarDecl &Pointer = *Declared.Variable;
    if (!Pointer.getType()->isPointerType() || Pointer.hasInit())
      continue;
    const SharedCode::Use *Read = firstRead(Code, Pointer);
    if (Read == nullptr || mayBeAssignedUnseen(Parsed, Declared))
      continue;
    Finding &Found =
        SourceFindings
            .emplace_back(findingOn(
                {&Pointer, Read->Function}, Check::UnbackedPointer,
                llvm::formatv("'{0}' is a pointer that lives in shared memory, not a shared array, "
                              "and nothing makes it point anywhere",
                              Pointer.getName())))
            .Reported;
    const PrintingPolicy &Policy = Parsed.ast().getPrintingPolicy();
    Found.Notes = {
        {locationOf(Parsed.sources(), Read->Reference->getLocation()), "used here"},
        {Found.Where,
         llvm::formatv("for an array that the launch sizes, write 'extern __shared__ {0} {1}[];'",
                       Pointer.getType()->getPointeeType().getAsString(Policy),
                       Pointer.getName())}};
    if (const std::optional<DeclarationText> Text = DeclarationText::of(Parsed, Pointer))
      Found.Fix = makeDynamicArray(*Text);
  }
  return SourceFindings;
}

} // namespace smem
