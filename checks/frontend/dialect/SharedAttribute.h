// Gives `__shared__` nvcc's meaning in place of Clang's stricter one.
//
// Clang rejects a shared object with a constructor, and an `extern` one that is no open array.
// nvcc accepts both, and never runs the constructor. Our forced include spells `__shared__` as an
// attribute of our own, which adds Clang's without those checks.
#pragma once

namespace clang {
class Sema;
class VarDecl;
} // namespace clang

namespace smem {

/// Call before any parse.
void registerSharedAttribute();

/// Call on a shared variable before it is lowered, to undo what kept Sema from initializing it.
void settleSharedVariable(clang::Sema &Sema, clang::VarDecl &Variable);

bool isShared(const clang::VarDecl &Variable);

} // namespace smem
