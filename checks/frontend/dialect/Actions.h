// Clang's front-end actions as we run them: without the work that no kernel or launch needs.
#pragma once

#include <memory>

namespace clang {
class FrontendAction;
struct PCHBuffer;
} // namespace clang

namespace smem {

std::unique_ptr<clang::FrontendAction> makeParseAction();
std::unique_ptr<clang::FrontendAction> makePrecompileAction(std::shared_ptr<clang::PCHBuffer> Out);

} // namespace smem
