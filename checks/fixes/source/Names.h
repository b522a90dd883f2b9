// Spells types, constants and new variables as the surrounding code would.
#pragma once

#include "checks/explore/sizes/SizeFormula.h"
#include "checks/fixes/source/Gap.h"

namespace smem::fixes {

/// `Type` without its qualifiers, by a template parameter's name where `Function` has one for it.
std::string spellType(clang::QualType Type, const clang::FunctionDecl &Function);
/// The type of `Value`, spelled so that it is right in every instantiation. Empty if it cannot be.
std::string spellTypeOf(const clang::Expr &Value, const clang::FunctionDecl &Function);
/// Whether `Value`, in an instantiation of `Function`, may differ in another.
bool dependsOnTemplate(const clang::Expr &Value, const clang::FunctionDecl &Function);

/// The parameters and locals that can be named at `Place`, innermost last.
std::vector<const clang::VarDecl *> visibleVariables(const Gap &Place);
/// Whether the locals that `Code` names are among them.
bool isVisibleAt(const clang::Stmt &Code, const Gap &Place);

/// Whether nvcc compiles `Function` for the host too.
bool alsoRunsOnHost(const clang::FunctionDecl &Function);
/// Whether the author has declared it so. It can then hold no barrier and no atomic.
bool isConstexprFunction(const clang::FunctionDecl &Function);
/// `Code`, kept from the host pass if `Function` needs that.
std::string onlyOnDevice(const std::string &Code, const clang::FunctionDecl &Function);

/// `Wanted`, with a number added if `Function` or an applied edit already uses that name.
std::string freshName(llvm::StringRef Wanted, const clang::FunctionDecl &Function,
                      const Places &Source);

/// The named constants that `Kernel` uses and that can be used at `Place`, in device code.
Vocabulary kernelVocabulary(const clang::FunctionDecl &Kernel, clang::SourceLocation Place);

/// The named constants that `Kernel` takes a remainder by, or sizes an array's first dimension
/// with.
std::vector<NamedConstant> stageCounts(const clang::FunctionDecl &Kernel);

/// The template arguments that `Launch` writes after the kernel's name.
llvm::ArrayRef<clang::TemplateArgumentLoc> writtenArguments(const clang::FunctionDecl &Kernel,
                                                            const clang::Stmt &Launch);

/// As `kernelVocabulary`, for `Launch`, a statement of `Host` that launches `Kernel`.
Vocabulary hostVocabulary(const clang::FunctionDecl &Kernel, const clang::FunctionDecl &Host,
                          const clang::Stmt &Launch);

} // namespace smem::fixes
