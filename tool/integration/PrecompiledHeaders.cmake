# Most of a clean build would otherwise go on parsing the same LLVM and Clang headers.
set(llvm_headers
    <algorithm> <map> <optional> <set> <variant> <vector>
    <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringSet.h>
    <llvm/Support/FileSystem.h> <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h>
    <llvm/Support/Path.h> <llvm/IR/DebugInfoMetadata.h> <llvm/IR/IntrinsicInst.h>
    <llvm/IR/Module.h>)
target_precompile_headers(smem-engine PRIVATE ${llvm_headers})
target_precompile_headers(smem-tool REUSE_FROM smem-engine)

target_precompile_headers(
  smem-frontend PRIVATE ${llvm_headers}
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclTemplate.h>
  <clang/AST/DynamicRecursiveASTVisitor.h> <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h>
  <clang/Frontend/CompilerInstance.h> <clang/Lex/Preprocessor.h> <clang/Sema/Sema.h>)

target_precompile_headers(SmemTidy REUSE_FROM smem-frontend)

if(SMEM_TIDY_TESTS)
  target_precompile_headers(smem-unit PRIVATE ${llvm_headers} <gmock/gmock.h>)
  target_precompile_headers(smem-unit-tool REUSE_FROM smem-unit)
endif()
