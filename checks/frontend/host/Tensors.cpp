// What PyTorch's tensors check for themselves.
#include "checks/frontend/host/Interpreter.h"
#include "llvm/ADT/StringSwitch.h"

namespace smem::host {

using namespace clang;

/// The enumerator of `ScalarType` that stands for the type.
static StringRef scalarTypeName(QualType Element) {
  if (const CXXRecordDecl *Class = Element->getAsCXXRecordDecl())
    return nameOf(Class);
  return llvm::StringSwitch<StringRef>(
             Element.getCanonicalType().getUnqualifiedType().getAsString())
      .Case("float", "Float")
      .Case("double", "Double")
      .Case("int", "Int")
      .Case("long", "Long")
      .Case("short", "Short")
      .Case("signed char", "Char")
      .Case("unsigned char", "Byte")
      .Default("");
}

static const CXXMethodDecl *scalarTypeMethodOf(const CXXRecordDecl &Tensor) {
  for (const CXXMethodDecl *Method : Tensor.methods())
    if (nameOf(Method) == "scalar_type")
      return Method;
  return nullptr;
}

void Interpreter::assumeTensorType(const Call &Made) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Made.Callee);
  const TemplateArgumentList *Arguments = Made.Callee->getTemplateSpecializationArgs();
  const StringRef Name = nameOf(Made.Callee);
  if (!Method || !Made.Receiver || !Arguments || !isInLibrary(*Method) ||
      !nameOf(Method->getParent()).starts_with("Tensor") ||
      !(Name.ends_with("data_ptr") || Name.contains("accessor")) ||
      Arguments->get(0).getKind() != TemplateArgument::Type)
    return;
  const CXXMethodDecl *Query = scalarTypeMethodOf(*Method->getParent());
  const EnumDecl *Types = Query ? Query->getReturnType()->getAsEnumDecl() : nullptr;
  if (!Types)
    return;
  const StringRef Wanted = scalarTypeName(Arguments->get(0).getAsType());
  for (const EnumConstantDecl *Enumerator : Types->enumerators()) {
    if (nameOf(Enumerator) != Wanted)
      continue;
    const Value Held = dispatch({Made.Site, definitionOf(Query), Made.Receiver});
    // A type that the host never looks at can rule out no path.
    if (Result.Unknowns.isKnown(Held))
      assume(HostExpr::binary(
          HostOp::Equal, Result.Unknowns.integerOf(Held, Query->getReturnType(), [] { return ""; }),
          HostExpr::constant(Enumerator->getInitVal().getExtValue())));
  }
}

} // namespace smem::host
