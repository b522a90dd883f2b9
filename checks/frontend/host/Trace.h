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

struct TracedLaunch {
  const clang::FunctionDecl *Kernel = nullptr;
  Launch Written; ///< Without unknowns and opt-ins; its guards are the whole path.
  std::vector<HostExpr> OptInsMade;
  Doubt Missed = Doubt::None;
};

struct Trace {
  const clang::FunctionDecl *Entry = nullptr;
  UnknownTable Unknowns;
  std::vector<TracedLaunch> Launches;
  std::vector<TracedOptIn> OptIns;
  llvm::DenseSet<const clang::FunctionDecl *> Entered;
  /// Functions that reach a launch, and whose address was taken or whose call was not followed.
  llvm::SetVector<const clang::FunctionDecl *> Mentioned;
};

/// Equal for launches of the same place with the same values, whatever their guards.
uint64_t hashOfValues(Launch &Source);

/// The kernel's distinct launches in all the traces, each with only the unknowns that bear on it.
std::vector<Launch> distilLaunches(llvm::ArrayRef<Trace> Traces, const clang::FunctionDecl &Kernel);

} // namespace smem::host
