#include "checks/frontend/dialect/MissingHeaders.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {
namespace {

/// More would bury the error itself.
constexpr size_t MaxHeadersNamed = 3;

bool isToolkitHeader(llvm::StringRef Name) {
  return llvm::any_of(std::array{"cub", "cuda", "cufft", "curand", "cusolver", "cusparse",
                                 "cuComplex", "cooperative_groups", "mma.h", "nv", "thrust/"},
                      [&](llvm::StringRef Prefix) { return Name.starts_with(Prefix); });
}

/// Those of a library that `Error` names, as `glm/glm.hpp` for `'glm'`, come first.
std::string quoteHeaders(llvm::ArrayRef<std::string> Headers, llvm::StringRef Error) {
  std::vector<std::string> Names;
  for (const bool IsNamed : {true, false})
    llvm::copy_if(Headers, std::back_inserter(Names), [&](llvm::StringRef Name) {
      return Error.contains_insensitive(("'" + Name.take_while(llvm::isAlnum)).str()) == IsNamed;
    });
  const std::string Quoted =
      "'" + llvm::join(llvm::ArrayRef(Names).take_front(MaxHeadersNamed), "', '") + "'";
  return Names.size() > MaxHeadersNamed
             ? llvm::formatv("{0} and {1} more", Quoted, Names.size() - MaxHeadersNamed).str()
             : Quoted;
}

} // namespace

std::string cureFor(llvm::StringRef Error, const PreprocessorFacts &Facts, bool HasToolkit) {
  const std::string Install =
      "install the CUDA Toolkit, or only its headers, and name it with --cuda-path";
  std::vector<std::string> Missing = Facts.MissingIncludes;
  if (!HasToolkit && llvm::any_of(Missing, isToolkitHeader)) {
    std::erase_if(Missing, std::not_fn(isToolkitHeader));
    return "the built-in declarations lack " + quoteHeaders(Missing, Error) + ": " + Install;
  }
  if (!Missing.empty())
    return quoteHeaders(Missing, Error) +
           " could not be found: pass the folder with '-- -I DIR', or a "
           "compile database with -p";
  if (!HasToolkit)
    return "if nvcc compiles this, " + Install;
  if (!Facts.StoodInFor.empty())
    return "a stand-in was used for " + quoteHeaders(Facts.StoodInFor, Error) +
           ": pass the real headers' folder with '-- -I DIR'";
  return "mend the error, or pass the flags that the file is built with after '--'";
}

bool lacksOthersHeaders(const PreprocessorFacts &Facts, bool HasToolkit) {
  return (!Facts.MissingIncludes.empty() || !Facts.StoodInFor.empty()) &&
         (HasToolkit || llvm::none_of(Facts.MissingIncludes, isToolkitHeader));
}

} // namespace smem
