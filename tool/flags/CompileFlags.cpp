#include "tool/flags/CompileFlags.h"
#include "tool/flags/NvccOptions.h"
#include "tool/support/Files.h"
#include "tool/support/Paths.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

namespace smem::tool {

using llvm::Error;
using llvm::StringRef;
using Words = llvm::SmallVector<const char *>;

/// Splits at commas as nvcc does, which leaves those that are escaped, quoted or in parentheses.
static std::vector<std::string> splitList(StringRef List) {
  std::vector<std::string> Items(1);
  bool Quoted = false;
  unsigned Depth = 0;
  for (const char Character : List) {
    if (Character == '"' && Items.back().ends_with('\\') && !Quoted) {
      Items.back().back() = '"';
      continue;
    }
    Quoted ^= Character == '"';
    Depth += static_cast<unsigned>(Character == '(') - (Character == ')' && Depth > 0);
    if (Character == ',' && Items.back().ends_with('\\'))
      Items.back().back() = ',';
    else if (Character == ',' && !Quoted && Depth == 0)
      Items.emplace_back();
    else
      Items.back() += Character;
  }
  std::erase(Items, "");
  return Items;
}

/// Whether a flag of Clang's can change what a file means.
static bool affectsParsing(const llvm::opt::Option &Option) {
  using namespace clang::options;
  static constexpr ID Kept[] = {OPT_iquote,
                                OPT_idirafter,
                                OPT_imacros,
                                OPT_isystem,
                                OPT_include,
                                OPT_I,
                                OPT_D,
                                OPT_U,
                                OPT_no_system_header_prefix,
                                OPT__sysroot_EQ,
                                OPT_gcc_toolchain,
                                OPT_gcc_install_dir_EQ,
                                OPT_stdlib_EQ,
                                OPT_fgpu_rdc,
                                OPT_fms_extensions,
                                OPT_fdeclspec,
                                OPT_funsigned_char,
                                OPT_fsigned_char,
                                OPT_fno_char8__t,
                                OPT_fbracket_depth_EQ,
                                OPT_fconstexpr_depth_EQ,
                                OPT_fconstexpr_steps_EQ};
  return llvm::any_of(Kept, [&](ID Id) { return Option.matches(Id); });
}

namespace {

class Translator {
public:
  Translator(StringRef Directory, bool IsClang) : Directory(Directory), SplitsLists(!IsClang) {}

  llvm::Expected<CompileFlags> run(llvm::ArrayRef<std::string> Flags) {
    Words Arguments;
    for (const std::string &Flag : Flags)
      Arguments.push_back(Flag.c_str());
    if (Error Failure = read(Arguments))
      return Failure;
    settleTargets();
    if (ForwardsUnknown)
      Result.Unknown.clear();
    return std::move(Result);
  }

private:
  Error read(const Words &Arguments) {
    const llvm::opt::InputArgList List(Arguments.begin(), Arguments.end());
    for (unsigned Next = 0; Next < Arguments.size();)
      if (Error Failure = readOne(List, Next))
        return Failure;
    return Error::success();
  }

  Error readOne(const llvm::opt::InputArgList &List, unsigned &Next) {
    const StringRef Argument = List.getArgString(Next);
    const auto LacksValue = [&] {
      return llvm::createStringError("compiler flag '" + Argument + "' needs a value");
    };
    if (!Argument.starts_with("-") || Argument == "--") {
      ++Next;
      return Argument.starts_with("@") ? readResponseFile(Argument.drop_front()) : Error::success();
    }
    if (std::optional<NvccOption> Option = matchNvccOption(Argument)) {
      ++Next;
      if (Option->takesValue() && !Option->Value) {
        if (Next == List.getNumInputArgStrings())
          return LacksValue();
        Option->Value = List.getArgString(Next++);
      }
      return apply(*Option, Option->Value.value_or(""));
    }
    const std::unique_ptr<llvm::opt::Arg> Flag = clang::getDriverOptTable().ParseOneArg(
        List, Next, llvm::opt::Visibility(clang::options::ClangOption));
    if (!Flag)
      return LacksValue();
    if (Flag->getOption().matches(clang::options::OPT_Xarch_device) ||
        Flag->getOption().matches(clang::options::OPT_Wp_COMMA) ||
        Flag->getOption().matches(clang::options::OPT_Xpreprocessor))
      return readPassedOn(Flag->getValues());
    applyClangFlag(*Flag, Argument);
    return Error::success();
  }

  void applyClangFlag(const llvm::opt::Arg &Flag, StringRef Written) {
    const llvm::opt::Option &Option = Flag.getOption();
    if (Option.getKind() == llvm::opt::Option::UnknownClass) {
      Result.Unknown.push_back(Written.str());
    } else if (Option.matches(clang::options::OPT_cuda_path_EQ)) {
      Result.CudaPath = absoluteFrom(Directory, Flag.getValue());
    } else if (affectsParsing(Option)) {
      Result.Clang.push_back(Option.getPrefixedName().str());
      if (Flag.getNumValues() > 0 && Result.Clang.back().ends_with('='))
        Result.Clang.back() += Flag.getValue();
      else if (Flag.getNumValues() > 0)
        Result.Clang.emplace_back(Flag.getValue());
    }
  }

  Error apply(const NvccOption &Option, StringRef Value) {
    switch (Option.Role) {
    case NvccRole::Ignored:
    case NvccRole::IgnoredWithValue:
      break;
    case NvccRole::List:
      for (const std::string &Item : itemsOf(Option, Value))
        llvm::append_values(Result.Clang, Option.Clang.str(), Item);
      break;
    case NvccRole::Joined:
      Result.Clang.push_back((Option.Clang + Value).str());
      break;
    case NvccRole::HostOptions:
      return readHostOptions(Value);
    case NvccRole::Architecture:
      Architecture = Value;
      break;
    case NvccRole::Code:
      Code += "," + Value.str();
      break;
    case NvccRole::GenerateCode: {
      // Only the order of the two parts of `arch=A,code=B` is free.
      const auto [Before, After] = Value.split("code=");
      if (After.contains("arch="))
        addTargets(After.split("arch=").second, After.split("arch=").first);
      else
        addTargets(Before, After);
      break;
    }
    case NvccRole::Macro:
      llvm::append_values(Result.Clang, "-D", Option.Clang.str());
      break;
    case NvccRole::ResponseFiles:
      for (const std::string &File : splitList(Value))
        if (Error Failure = readResponseFile(File))
          return Failure;
      break;
    case NvccRole::Relocatable:
    case NvccRole::DeviceC:
      if (Value != "false")
        llvm::append_values(Result.Clang, "-fgpu-rdc", "-D", "__CUDACC_RDC__");
      break;
    case NvccRole::ForwardsUnknown:
      ForwardsUnknown = true;
      break;
    }
    return Error::success();
  }

  std::vector<std::string> itemsOf(const NvccOption &Option, StringRef Value) const {
    std::vector<std::string> Items = splitList(Value);
    // `-DSIZES=1,2` can only be Clang's, since `2` is no macro's name.
    const bool IsOneMacro = Option.Clang == "-D" && llvm::any_of(Items, [](StringRef Item) {
                              return !llvm::isAlpha(Item.front()) && Item.front() != '_';
                            });
    if (Value.empty() || (SplitsLists && !IsOneMacro))
      return Items;
    return {Value.str()};
  }

  /// Only macros and include paths reach the device side; the rest is the host compiler's affair.
  Error readHostOptions(StringRef Value) {
    Words Items;
    for (const std::string &Item : splitList(Value))
      llvm::cl::TokenizeGNUCommandLine(Item, Saver, Items);
    return readPassedOn(Items);
  }

  Error readPassedOn(llvm::ArrayRef<const char *> Options) {
    llvm::append_range(HostOptions, Options);
    llvm::Expected<CompileFlags> Host = Translator(Directory, true).run(HostOptions);
    if (!Host) {
      // The value that is lacking comes with the next -Xcompiler.
      llvm::consumeError(Host.takeError());
      return Error::success();
    }
    HostOptions.clear();
    std::erase_if(Host->Clang, [](StringRef Flag) { return Flag.starts_with("-std"); });
    llvm::append_range(Result.Clang, Host->Clang);
    return Error::success();
  }

  void readArchitectures(StringRef Value, std::vector<std::string> &Targets) {
    llvm::SmallVector<StringRef> Names;
    llvm::SplitString(Value, Names, "=,[]\"\\ ");
    for (StringRef Name : Names) {
      TargetsAreOpen |= Name == "native" || Name == "all" || Name == "all-major";
      if (!Name.consume_front("sm_") && !Name.consume_front("compute_") &&
          !Name.consume_front("lto_"))
        continue;
      if (const std::string Target = "sm_" + Name.str(); !llvm::is_contained(Targets, Target))
        Targets.push_back(Target);
    }
  }

  void addTargets(StringRef Virtual, StringRef Real) {
    readArchitectures(Virtual, Result.VirtualTargets);
    readArchitectures(Real.empty() ? Virtual : Real, Result.Targets);
  }

  void settleTargets() {
    addTargets(Architecture, Code);
    if (TargetsAreOpen)
      Result.Targets = Result.VirtualTargets = {};
  }

  Error readResponseFile(StringRef Name) {
    const std::string File = realPath(absoluteFrom(Directory, Name));
    if (llvm::is_contained(OpenFiles, File))
      return llvm::createStringError("response file '" + Name + "' includes itself");
    llvm::Expected<std::string> Text = readFile(File, "response file");
    if (!Text)
      return Text.takeError();
    Words Arguments;
    llvm::cl::TokenizeGNUCommandLine(withoutByteOrderMark(*Text), Saver, Arguments);
    OpenFiles.push_back(File);
    Error Failure = read(Arguments);
    OpenFiles.pop_back();
    return Failure;
  }

  StringRef Directory;
  bool SplitsLists;
  std::string Architecture; ///< Of a repeated `-arch`, the last counts.
  std::string Code;
  bool TargetsAreOpen = false;
  bool ForwardsUnknown = false;
  std::vector<std::string> HostOptions;
  std::vector<std::string> OpenFiles;
  llvm::BumpPtrAllocator Arena;
  llvm::StringSaver Saver{Arena};
  CompileFlags Result;
};

} // namespace

void CompileFlags::append(const CompileFlags &Later) {
  llvm::append_range(Clang, Later.Clang);
  if (!Later.Targets.empty()) {
    Targets = Later.Targets;
    VirtualTargets = Later.VirtualTargets;
  }
  if (!Later.CudaPath.empty())
    CudaPath = Later.CudaPath;
}

llvm::Expected<CompileFlags> translateFlags(llvm::ArrayRef<std::string> Flags,
                                            StringRef Directory) {
  return Translator(Directory, /*IsClang=*/false).run(Flags);
}

llvm::Expected<CompileFlags> translateEnvironment(const char *Variable, StringRef Directory) {
  llvm::BumpPtrAllocator Arena;
  llvm::StringSaver Saver(Arena);
  Words Tokens;
  llvm::cl::TokenizeGNUCommandLine(std::getenv(Variable), Saver, Tokens);
  llvm::Expected<CompileFlags> Flags =
      translateFlags(std::vector<std::string>(Tokens.begin(), Tokens.end()), Directory);
  if (!Flags)
    return llvm::createStringError(Variable + (": " + llvm::toString(Flags.takeError())));
  return Flags;
}

llvm::Expected<CompileFlags> translateCommand(llvm::ArrayRef<std::string> Command,
                                              StringRef Directory) {
  const auto *Compiler = llvm::find_if(Command, [](StringRef Word) {
    const StringRef Name = llvm::sys::path::filename(Word);
    return !Word.starts_with("-") && !Word.contains('=') && !Name.ends_with(".cu") &&
           (Name.starts_with("nvcc") || Name.starts_with("clang"));
  });
  // A name among the flags, such as the value of -ccbin, is not the compiler.
  if (Compiler == Command.end() ||
      (Compiler != Command.begin() && StringRef(*std::prev(Compiler)).starts_with("-")))
    Compiler = Command.begin();
  if (Compiler == Command.end())
    return llvm::createStringError("the command is empty");
  const bool IsClang = llvm::sys::path::filename(*Compiler).starts_with("clang");
  llvm::Expected<CompileFlags> Flags =
      Translator(Directory, IsClang).run({Compiler + 1, Command.end()});
  if (Flags)
    Flags->Compiler = *Compiler;
  return Flags;
}

} // namespace smem::tool
