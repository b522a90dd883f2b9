// `smem-tidy map`: each kernel's shared memory, drawn for a terminal or as a page.
#pragma once

#include "checks/model/EmbeddedFile.h"
#include "checks/model/Report.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace smem {

/// The page's style sheet, alone.
llvm::ArrayRef<EmbeddedFile> mapStyle();

namespace tool {

struct MapInput {
  const FileReport &Report;
  std::string Title;
  llvm::ArrayRef<std::string> Targets;
};

void drawInTerminal(llvm::raw_ostream &Stream, const MapInput &Input);
/// One page that loads nothing and runs no script.
void drawAsPage(llvm::raw_ostream &Stream, const MapInput &Input);

/// The kernels whose map is missing or may lack something, and why.
std::vector<Note> gapsInMap(const FileReport &Report);

} // namespace tool
} // namespace smem
