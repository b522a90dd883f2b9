#include "checks/frontend/dialect/ParseErrors.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Sema/Sema.h"

namespace smem {
namespace {

bool isHarmless(unsigned Id) {
  switch (Id) {
  case clang::diag::err_alias_is_definition: // From the marker of SharedAttribute.cpp.
  case clang::diag::err_capture_bad_target:
  case clang::diag::err_cuda_grid_constant_not_allowed:
  case clang::diag::err_missing_dependent_template_keyword:
  case clang::diag::err_pragma_loop_precedes_nonloop:
  case clang::diag::err_pragma_loop_compatibility:
  case clang::diag::err_switch_into_protected_scope:
  case clang::diag::err_type_unsupported:
  case clang::diag::err_target_unsupported_type:
    return true;
  default:
    return false;
  }
}

} // namespace

bool ParseError::lacksType() const {
  return llvm::is_contained<unsigned>({clang::diag::err_unknown_typename,
                                       clang::diag::err_no_template,
                                       clang::diag::err_typename_nested_not_found},
                                      Id);
}

bool ParseError::lacksName() const {
  return lacksType() || llvm::is_contained<unsigned>({clang::diag::err_undeclared_var_use,
                                                      clang::diag::err_no_member,
                                                      clang::diag::err_no_member_template},
                                                     Id);
}

std::vector<const clang::Decl *> ErrorCollector::instantiating() const {
  using Context = clang::Sema::CodeSynthesisContext;
  std::vector<const clang::Decl *> Entities;
  if (Sema == nullptr)
    return Entities;
  for (const Context &Entry : llvm::reverse(Sema->CodeSynthesisContexts)) {
    if (Entry.Kind != Context::TemplateInstantiation &&
        Entry.Kind != Context::DefiningSynthesizedFunction)
      continue;
    Entities.push_back(Entry.Entity);
    if (llvm::isa<clang::FunctionDecl>(Entry.Entity))
      break;
  }
  return Entities;
}

bool ErrorCollector::isInHostFunction() const {
  for (const clang::DeclContext *Scope = Sema ? Sema->CurContext : nullptr; Scope != nullptr;
       Scope = Scope->getParent()) {
    const auto *Function = llvm::dyn_cast<clang::FunctionDecl>(Scope);
    if (Function == nullptr)
      continue;
    const auto *Device = Function->getAttr<clang::CUDADeviceAttr>();
    // A lambda with no qualifier runs where the function around it does.
    if (!clang::isLambdaCallOperator(Scope) || (Device != nullptr && !Device->isImplicit()))
      return Device == nullptr && !Function->hasAttr<clang::CUDAGlobalAttr>();
  }
  return false;
}

/// nvcc reads an `asm` statement only where it is instantiated, and Clang then does so again.
bool ErrorCollector::isInUnreadAssembly(unsigned Id) const {
  return Sema != nullptr && Sema->CurContext->isDependentContext() &&
         llvm::is_contained<unsigned>(
             {clang::diag::err_asm_invalid_operand_number, clang::diag::err_asm_invalid_escape},
             Id);
}

void ErrorCollector::HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                                      const clang::Diagnostic &Info) {
  if (Level == clang::DiagnosticsEngine::Note) {
    if (TakesNotes && (Info.getID() == clang::diag::note_previous_declaration ||
                       Info.getID() == clang::diag::note_member_def_close_match))
      Errors.back().OtherDeclaration = Info.getLocation();
    if (TakesNotes && (Info.getID() == clang::diag::note_constexpr_var_init_non_constant ||
                       Info.getID() == clang::diag::note_constexpr_function_param_value_unknown))
      Errors.back().NotConstant = Info.getLocation();
    return;
  }
  TakesNotes = Level >= clang::DiagnosticsEngine::Error && !isHarmless(Info.getID()) &&
               !isInUnreadAssembly(Info.getID());
  if (!TakesNotes)
    return;
  llvm::SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  Errors.push_back({Info.getID(),
                    Info.getLocation(),
                    std::string(Message),
                    instantiating(),
                    Info.getNumRanges() != 0 ? Info.getRange(0).getAsRange() : Info.getLocation(),
                    {},
                    {},
                    ParseEnded,
                    isInHostFunction()});
}

} // namespace smem
