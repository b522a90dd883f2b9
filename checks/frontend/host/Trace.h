// What one run from an entry point met, in terms of that run's unknowns.
#pragma once

#include "checks/frontend/host/Memory.h"
#include "checks/frontend/host/Unknowns.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace smem::host {

struct TracedOptIn {
  const clang::FunctionDecl *Kernel = nullptr; ///< Null if it could not be told.
  std::optional<HostValue> Bytes;              ///< Empty if unseen code may have made the call.
  Location Where;
  std::vector<const clang::FunctionDecl *> Callers;
  bool IsSkipped = false; ///< Constants kept the program from it.
};

/// Or a call of a function in another file.
struct TracedLaunch {
  const clang::FunctionDecl *Target = nullptr;
  Launch Written; ///< Without unknowns and opt-ins; its guards are the whole path.
  std::vector<HostExpr> OptInsMade;
  Doubt Missed = Doubt::None;
  std::vector<Port> Ports;
  std::vector<std::pair<unsigned, uint64_t>> Objects; ///< Each operand's, with its contents' hash.
  std::vector<Forwarding> Forwarded;
};

struct Trace {
  const clang::FunctionDecl *Entry = nullptr;
  UnknownTable Unknowns;
  std::vector<TracedLaunch> Launches;
  std::vector<TracedOptIn> OptIns;
  llvm::DenseSet<const clang::FunctionDecl *> Entered;
  /// Functions that reach a launch, and whose address was taken or whose call was not followed.
  llvm::SetVector<const clang::FunctionDecl *> Mentioned;
  /// The integers that came from functions of other files.
  std::vector<std::pair<Value, const clang::FunctionDecl *>> OutsideResults;
  Value Returned; ///< By the entry point; opaque if it could not be told.
};

/// The distinct routes to `Target` in all the traces, or to every target if it is null.
std::vector<Route> routesIn(llvm::ArrayRef<Trace> Traces, const clang::FunctionDecl *Target);

/// Those for kernels that can be told.
std::vector<StandingOptIn> optInsIn(llvm::ArrayRef<Trace> Traces);

} // namespace smem::host
