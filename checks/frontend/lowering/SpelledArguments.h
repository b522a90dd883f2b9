// Recovers template arguments from the text of launches that did not compile.
#pragma once

#include "clang/AST/TemplateBase.h"
#include <vector>

namespace clang {
class TemplateDecl;
} // namespace clang

namespace smem {

class ParsedFile;

/// For each parameter, the arguments written after the template's name anywhere in the user's
/// files, macros included, that are literals or names at file scope.
std::vector<std::vector<clang::TemplateArgument>>
spelledArguments(ParsedFile &Parsed, const clang::TemplateDecl &Template);

/// The type that `Name` is at file scope; null if it is none.
clang::QualType typeNamed(clang::ASTContext &AST, llvm::StringRef Name);

clang::TemplateArgument integerArgument(clang::ASTContext &AST, clang::QualType Type,
                                        int64_t Value);

} // namespace smem
