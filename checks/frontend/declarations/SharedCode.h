// The user's shared variables and their uses, gathered once for the rules on the AST.
#pragma once

#include "checks/model/Finding.h"
#include "clang/Basic/SourceLocation.h"

namespace clang {
class DeclRefExpr;
class DeclStmt;
class FunctionDecl;
class VarDecl;
} // namespace clang

namespace smem {

class ParsedFile;

/// A template appears as it is written, and again for each instantiation.
struct SharedCode {
  struct Declaration {
    const clang::VarDecl *Variable;
    const clang::FunctionDecl *Function; ///< Null at file scope.
    const clang::DeclStmt *Statement;    ///< Null at file scope.
    bool InHostCode;
  };
  struct Use {
    const clang::VarDecl *Variable;
    const clang::DeclRefExpr *Reference;
    const clang::FunctionDecl *Function;
    bool InHostCode;
    bool OnlyReadsValue;
  };

  std::vector<Declaration> Shared;
  std::vector<Declaration> RunTimeArrays; ///< Not shared, and local to a device function.
  std::vector<Use> Uses;
};

SharedCode gatherSharedCode(ParsedFile &Parsed);

/// A finding of a rule on the AST, with the declarations at fault.
struct SourceFinding {
  Finding Reported;
  std::vector<Location> Declarations;
};

/// A finding about `Variable`, at its declaration.
SourceFinding findingOn(const SharedCode::Declaration &Declared, Check Id, std::string Message);

} // namespace smem
