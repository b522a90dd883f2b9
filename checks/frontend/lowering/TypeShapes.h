// Describes Clang's types as `TypeShape`s, each once.
#pragma once

#include "checks/model/TypeShape.h"
#include "clang/AST/Type.h"

namespace smem {

class TypeShapes {
public:
  TypeShapePointer of(clang::QualType Type, const clang::ASTContext &AST);

private:
  llvm::DenseMap<const clang::Type *, TypeShapePointer> Known;
};

} // namespace smem
