// Sizes, offsets and kinds of types. Each is safe to ask of a broken one.
#pragma once

#include "checks/model/HostArithmetic.h"
#include "clang/AST/ASTContext.h"
#include <string>
#include <vector>

namespace smem::host {

/// Zero for an empty class, which may share its address, and for a type with no layout.
int64_t sizeOf(const clang::ASTContext &AST, clang::QualType Type);
/// Empty for a bit-field and for a member of a broken class.
std::optional<int64_t> offsetOf(const clang::FieldDecl &Field);
/// Empty for a virtual base and for a base of a broken class.
std::optional<int64_t> offsetOf(const clang::CXXRecordDecl &Derived,
                                const clang::CXXBaseSpecifier &Base);
const clang::FieldDecl *fieldNamed(clang::QualType Type, llvm::StringRef Name);

bool isInteger(clang::QualType Type);
/// `float`, `double` or `long double`.
bool isReal(clang::QualType Type);
NumberType numberTypeOf(const clang::ASTContext &AST, clang::QualType Type);

/// Empty for an operator, a constructor or an unnamed class.
llvm::StringRef nameOf(const clang::NamedDecl *Declaration);
bool isTensorMap(clang::QualType Type);
bool isInLibrary(const clang::Decl &Declaration);

struct ScalarField {
  int64_t Offset = 0;
  clang::QualType Type;
  std::string Path; ///< As in `.shape[1]`; empty for a type that is itself a scalar.
};

std::vector<ScalarField> scalarFieldsOf(const clang::ASTContext &AST, clang::QualType Type);

} // namespace smem::host
