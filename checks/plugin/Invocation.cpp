#include "checks/plugin/Invocation.h"
#include "checks/frontend/dialect/Flags.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/Basic/LangStandard.h"
#include "clang/Basic/OffloadArch.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace smem {
namespace {

using namespace clang;

/// Where `translate-db` put the headers that our parse has built in; empty if it was not used.
llvm::StringRef writtenHeaders(const PreprocessorOptions &Options) {
  for (llvm::StringRef Forced : Options.Includes)
    if (Forced.consume_back(ForcedInclude))
      return Forced;
  return {};
}

llvm::StringRef searchFlag(frontend::IncludeDirGroup Group) {
  switch (Group) {
  case frontend::Quoted:
    return "-iquote";
  case frontend::Angled:
    return "-I";
  case frontend::After:
    return "-idirafter";
  default:
    return "-isystem";
  }
}

/// The driver derives them from the target, which our parse may choose otherwise.
bool isTargetMacro(llvm::StringRef Definition) { return Definition.starts_with("__CUDA_ARCH_"); }

} // namespace

ParseRequest requestFrom(const Preprocessor &PP) {
  const SourceManager &Sources = PP.getSourceManager();
  const FileManager &Files = PP.getFileManager();
  const PreprocessorOptions &Options = PP.getPreprocessorOpts();
  const llvm::StringRef Written = writtenHeaders(Options);
  const auto IsOurs = [&](llvm::StringRef Path) {
    return Path == ClangCudaWrapper || (!Written.empty() && Path.starts_with(Written));
  };

  ParseRequest Request;
  Request.File = mainFileOf(Sources);
  Request.Directory = absolutePath(Files, ".");
  // The default is left unsaid, so that our parse can move on to C++20 if the file needs it.
  if (PP.getLangOpts().LangStd != LangStandard::lang_gnucxx17)
    Request.Flags.push_back(
        std::string("-std=") +
        LangStandard::getLangStandardForKind(PP.getLangOpts().LangStd).getName());
  for (const auto &Entry : PP.getHeaderSearchInfo().getHeaderSearchOpts().UserEntries) {
    if (IsOurs(Entry.Path))
      continue;
    const std::string Folder = absolutePath(Files, Entry.Path);
    if (Request.Toolkit.empty() && llvm::sys::fs::exists(Folder + "/crt/host_defines.h"))
      Request.Toolkit = llvm::sys::path::parent_path(Folder);
    llvm::append_values(Request.Flags, searchFlag(Entry.Group).str(), Entry.Path);
  }
  for (const auto &[Definition, Undefines] : Options.Macros)
    if (!isTargetMacro(Definition))
      Request.Flags.push_back((Undefines ? "-U" : "-D") + Definition);
  for (const std::string &Forced : Options.Includes)
    if (!IsOurs(Forced))
      llvm::append_values(Request.Flags, "-include", Forced);
  return Request;
}

std::vector<std::string> targetsFrom(const Preprocessor &PP) {
  const std::string &Name = PP.getTargetInfo().getTargetOpts().CPU;
  const OffloadArch Target = StringToOffloadArch(Name);
  if (!IsNVIDIAOffloadArch(Target) || Target == OffloadArch::CudaDefault)
    return {};
  return {Name};
}

} // namespace smem
