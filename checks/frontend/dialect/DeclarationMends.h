// Adjusts declarations as they are parsed, so that Clang accepts the uses that nvcc accepts.
#pragma once

namespace clang {
class DeclGroupRef;
class TagDecl;
} // namespace clang

namespace smem {

void mendClass(clang::TagDecl &Defined);
void mendFunctions(clang::DeclGroupRef Declared);

} // namespace smem
