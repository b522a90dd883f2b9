// `smem-tidy explain CHECK`: the check's page, set for a terminal.
#include "tool/cli/CommandLine.h"
#include "tool/report/CheckPages.h"
#include "tool/support/Messages.h"
#include "llvm/ADT/StringExtras.h"

namespace smem::tool {

static void printPage(llvm::raw_ostream &Stream, llvm::StringRef Markdown) {
  Stream.enable_colors(wantsColor(Stream));
  bool InCode = false;
  for (const llvm::StringRef Line : llvm::split(Markdown.rtrim(), '\n')) {
    if (Line.starts_with("```")) {
      InCode = !InCode;
    } else if (InCode) {
      Stream.indent(Line.empty() ? 0 : 4) << Line << '\n';
    } else if (Line.starts_with("#")) {
      Stream.changeColor(llvm::raw_ostream::SAVEDCOLOR, /*Bold=*/true) << Line.ltrim("# ");
      Stream.resetColor() << '\n';
    } else {
      Stream << Line << '\n';
    }
  }
}

llvm::Expected<ExitStatus> runExplain(const Arguments &Given) {
  if (Given.Inputs.size() != 1)
    return llvm::createStringError("'explain' takes the name of one check; see --list-checks");
  const std::string &Name = Given.Inputs.front();
  const std::optional<Check> Id = checkNamed(Name.starts_with("smem-") ? Name : "smem-" + Name);
  if (!Id)
    return llvm::createStringError(unknownCheck(Name));
  printPage(llvm::outs(), pageOf(infoOf(*Id)));
  return ExitStatus::Clean;
}

} // namespace smem::tool
