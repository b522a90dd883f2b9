// Spells types, constants and new variables as the surrounding code would.
#pragma once

#include "checks/explore/sizes/SizeFormula.h"
#include "checks/fixes/source/Places.h"

namespace smem::fixes {

/// `Type` without its qualifiers, by a template parameter's name where `Function` has one for it.
std::string spellType(clang::QualType Type, const clang::FunctionDecl &Function);

/// `Wanted`, with a number added if `Function` or an applied edit already uses that name.
std::string freshName(llvm::StringRef Wanted, const clang::FunctionDecl &Function,
                      const Places &Source);

/// The named constants that `Kernel` uses and that can be used at `Place`, in device code.
Vocabulary kernelVocabulary(const clang::FunctionDecl &Kernel, clang::SourceLocation Place);

/// The same for `Launch`, a statement of `Host` that launches `Kernel`.
Vocabulary hostVocabulary(const clang::FunctionDecl &Kernel, const clang::FunctionDecl &Host,
                          const clang::Stmt &Launch);

} // namespace smem::fixes
