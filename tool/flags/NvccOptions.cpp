#include "tool/flags/NvccOptions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace smem::tool {

namespace {
struct Row {
  NvccRole Role;
  llvm::StringRef Clang;
  llvm::StringRef Names; ///< Long and short, with no dashes.
};
} // namespace

static constexpr Row Table[] = {
    {NvccRole::List, "-D", "define-macro D"},
    {NvccRole::List, "-U", "undefine-macro U"},
    {NvccRole::List, "-I", "include-path I"},
    {NvccRole::List, "-isystem", "system-include isystem"},
    {NvccRole::List, "-include", "pre-include include"},
    {NvccRole::Joined, "-std=", "std"},
    {NvccRole::Joined, "-ftemplate-depth=", "ftemplate-depth"},
    {NvccRole::HostOptions, "", "compiler-options Xcompiler"},
    {NvccRole::Architecture, "", "gpu-architecture arch"},
    {NvccRole::Code, "", "gpu-code code"},
    {NvccRole::GenerateCode, "", "generate-code gencode cuda-gpu-arch offload-arch"},
    {NvccRole::Macro, "__CUDACC_DEBUG__", "device-debug G"},
    {NvccRole::Macro, "__CUDACC_RELAXED_CONSTEXPR__", "expt-relaxed-constexpr"},
    {NvccRole::Macro, "__CUDACC_EWP__", "extensible-whole-program ewp"},
    {NvccRole::ResponseFiles, "", "options-file optf"},
    {NvccRole::Relocatable, "", "relocatable-device-code rdc"},
    {NvccRole::DeviceC, "", "device-c dc dlink-time-opt dlto lto"},
    {NvccRole::ForwardsUnknown, "",
     "forward-unknown-to-host-compiler forward-unknown-to-host-linker forward-unknown-opts"},
    {NvccRole::IgnoredWithValue, "",
     "linker-options Xlinker archive-options Xarchive ptxas-options Xptxas nvlink-options Xnvlink "
     "Xcudafe Xfatbin Xcicc run-args x"},
    {NvccRole::Ignored, "",
     // Phases and outputs.
     "cuda cubin fatbin ptx optix-ir ltoir generate-dependencies device-w dw device-link dlink "
     "generate-nonsystem-dependencies generate-dependencies-with-compile dependency-output link "
     "generate-nonsystem-dependencies-with-compile generate-dependency-targets lib run keep time "
     "dependency-target-name output-file output-directory odir objdir-as-tempdir objtemp keep-dir "
     "no-device-link nodlink dryrun clean-targets clean threads t jobserver fdevice-syntax-only "
     // Tools and libraries.
     "compiler-bindir ccbin allow-unsupported-compiler archiver-binary arbin cudart cudadevrt "
     "library library-path libdevice-directory ldir target-directory target-dir use-local-env "
     "dont-use-profile noprof host-linker-script hls augment-host-linker-script aug-hls "
     "relocatable-link qpp-config "
     // Extensions that Clang always has.
     "extended-lambda expt-extended-lambda no-host-device-initializer-list "
     "nohdinitlist no-host-device-move-forward nohdmoveforward no-exceptions noeh "
     // Code generation.
     "generate-line-info lineinfo optimization-info opt-info Ofast-compile Ofc dopt "
     "gen-opt-lto machine m m64 static-global-template-stub entries e "
     "device-entity-has-hidden-visibility split-compile split-compile-extended no-align-double "
     "maxrregcount use_fast_math ftz prec-div prec-sqrt fmad extra-device-vectorization restrict "
     "default-stream keep-device-functions source-in-ptx src-in-ptx "
     "no-compress compress-mode jump-table-density jtd relocatable-ptx reloc-ptx frandom-seed "
     "device-stack-protector sanitize compile-as-tools-patch astoolspatch "
     // Messages.
     "disable-warnings Werror Wreorder Wdefault-stream-launch Wmissing-launch-bounds diag-error "
     "Wext-lambda-captures-this Wno-deprecated-declarations Wno-deprecated-gpu-targets diag-warn "
     "diag-suppress resource-usage res-usage display-error-number err-no no-display-error-number "
     "no-err-no brief-diagnostics brief-diag fdevice-time-trace ftemplate-backtrace-limit"},
};

static const Row *rowNamed(llvm::StringRef Name) {
  for (const Row &Entry : Table)
    if (llvm::is_contained(llvm::split(Entry.Names, ' '), Name))
      return &Entry;
  return nullptr;
}

std::optional<NvccOption> matchNvccOption(llvm::StringRef Argument) {
  if (!Argument.consume_front("-") || Argument.empty())
    return std::nullopt;
  const bool IsLong = Argument.consume_front("-");
  const auto [Name, Value] = Argument.split('=');
  if (const Row *Entry = rowNamed(Name))
    return NvccOption{Entry->Role, Entry->Clang,
                      Argument.contains('=') ? std::optional(Value) : std::nullopt};
  // A one-letter option may run into its value: -DN=4, -xcu, -t8.
  const bool IsThreadCount =
      Argument.starts_with("t") && llvm::all_of(Argument.drop_front(), llvm::isDigit);
  if (IsLong || !(IsThreadCount || llvm::StringRef("DUIx").contains(Argument.front())))
    return std::nullopt;
  const Row *Entry = rowNamed(Argument.take_front());
  return NvccOption{Entry->Role, Entry->Clang, Argument.drop_front()};
}

} // namespace smem::tool
