#include "checks/frontend/lowering/HiddenSharedCode.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/lowering/SharedMentions.h"
#include "checks/frontend/lowering/UnparsedKernels.h"
#include "clang/AST/Decl.h"

namespace smem {

using namespace clang;

namespace {

/// Adds the pointers and references that `Tokens` derive from `Names`, as in `float *b = a + n`.
void addDerivedNames(llvm::ArrayRef<RawToken> Tokens, llvm::StringSet<> &Names) {
  for (; Tokens.size() > 3; Tokens = Tokens.drop_front()) {
    if (!llvm::is_contained({"*", "&", "auto"}, Tokens[0].Text) || Tokens[2].Kind != tok::equal)
      continue;
    const auto Value = Tokens.drop_front(3).take_until(
        [](const RawToken &Token) { return Token.Kind == tok::semi; });
    if (llvm::any_of(Value, [&](const RawToken &Token) { return Names.contains(Token.Text); }))
      Names.insert(Tokens[1].Text);
  }
}

/// Whether `Text` holds another version of a helper.
bool defines(const TextSpan &Text, const FunctionDecl &Helper) {
  int Depth = 0;
  return Helper.getIdentifier() != nullptr && Text.mentions("__device__") &&
         llvm::any_of(Text.Tokens, [&](const RawToken &Token) {
           Depth += static_cast<int>(Token.Kind == tok::l_brace);
           Depth -= static_cast<int>(Token.Kind == tok::r_brace);
           return Depth == 0 && Token.Text == Helper.getName();
         });
}

} // namespace

void HiddenSharedCode::markBranches(FoundKernel &Kernel,
                                    llvm::ArrayRef<const FunctionDecl *> Reached) const {
  if (Branches.empty())
    return;
  llvm::StringSet<> Names;
  if (!Kernel.SharedVariables.empty())
    Names = {"__syncthreads", "__syncwarp"};
  for (const VarDecl *Variable : Kernel.SharedVariables)
    Names.insert(Variable->getName());
  const auto IsShared = [&](llvm::StringRef Word) { return Names.contains(Word); };
  for (const FunctionDecl *Function : Reached) {
    const TextSpan Text = Parsed.text().spanOf(Function->getSourceRange());
    addDerivedNames(Text.Tokens, Names);
    for (const HiddenText &Branch : Branches) {
      const bool Inside = Text.contains(Branch.Body);
      if (!Inside && (Function == Reached.front() || !defines(Branch.Body, *Function)))
        continue;
      if ((Inside && llvm::any_of(Mentions.wordsOf(Branch.Body.Tokens).keys(), IsShared)) ||
          Mentions.in(Branch.Body.Tokens))
        Kernel.Hidden[Branch.Where] = Branch.NewerTarget;
    }
  }
}

void HiddenSharedCode::addKernels(std::vector<FoundKernel> &Kernels) const {
  for (const HiddenText &Branch : Branches) {
    for (const KernelText &Text : kernelsInText(Branch.Body)) {
      if (!Mentions.in(Text.Whole.Tokens))
        continue;
      auto Seen = llvm::find_if(Kernels, [&](const FoundKernel &Kernel) {
        return Kernel.Name == Text.Name->Text && Kernel.Where.File == Text.Whole.File;
      });
      if (Seen == Kernels.end())
        Seen = Kernels.insert(
            Seen, {Text.Name->Text.str(), Parsed.text().locationOf(Text.Whole.File, *Text.Name)});
      Seen->Hidden[Branch.Where] = Branch.NewerTarget;
    }
  }
}

} // namespace smem
