#include "checks/frontend/lowering/CubBlock.h"
#include "clang/AST/DeclTemplate.h"
#include <set>

using namespace clang;

namespace smem {

static bool isInCub(const DeclContext *Scope) {
  for (; Scope; Scope = Scope->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(Scope); Space && Space->getName() == "cub")
      return true;
  return false;
}

/// Releases spell the parameters `BLOCK_DIM_X` or `BlockDimX`.
static std::optional<Dim3> shapeOf(const ClassTemplateSpecializationDecl &Collective) {
  std::optional<Dim3> Shape;
  for (const auto [Parameter, Argument] :
       llvm::zip(*Collective.getSpecializedTemplate()->getTemplateParameters(),
                 Collective.getTemplateArgs().asArray())) {
    StringRef Axis = Parameter->getName();
    if ((Axis.consume_front("BLOCK_DIM_") || Axis.consume_front("BlockDim")) &&
        llvm::is_contained({"X", "Y", "Z"}, Axis) &&
        Argument.getKind() == TemplateArgument::Integral) {
      Shape = Shape.value_or(Dim3{1, 1, 1});
      (*Shape)[Axis.front() - 'X'] = Argument.getAsIntegral().getLimitedValue(UINT32_MAX);
    }
  }
  return Shape;
}

std::optional<Dim3> cubBlockOf(llvm::ArrayRef<Decl *> Reachable) {
  std::set<Dim3> Shapes;
  for (const Decl *Member : Reachable)
    if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Member->getDeclContext());
        Class && isInCub(Class))
      if (const std::optional<Dim3> Shape = shapeOf(*Class))
        Shapes.insert(*Shape);
  return Shapes.size() == 1 ? std::optional(*Shapes.begin()) : std::nullopt;
}

} // namespace smem
