set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated}/tool)

add_custom_command(
  OUTPUT ${generated}/tool/Options.inc
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen -gen-opt-parser-defs -I ${LLVM_INCLUDE_DIR}
          ${CMAKE_CURRENT_SOURCE_DIR}/cli/Options.td -o ${generated}/tool/Options.inc
  DEPENDS cli/Options.td VERBATIM)

find_library(CLANG_TIDY_LIBRARY clangTidy REQUIRED HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)

file(GLOB tool_sources CONFIGURE_DEPENDS */*.cpp)
add_library(smem-tool STATIC ${tool_sources} ${generated}/tool/Options.inc)
target_include_directories(smem-tool SYSTEM PUBLIC ${generated})
target_compile_definitions(smem-tool PRIVATE SMEM_TIDY_VERSION="${PROJECT_VERSION}")
target_link_libraries(smem-tool PUBLIC ${CLANG_TIDY_LIBRARY} smem-frontend)
smem_embed(smem-tool checkPages tool/report/CheckPages.h ${PROJECT_SOURCE_DIR}/docs/checks)
smem_embed(smem-tool mapStyle tool/map/Map.h ${CMAKE_CURRENT_SOURCE_DIR}/map/style)
smem_embed(smem-tool bundledSamples tool/verify/Bundled.h ${CMAKE_CURRENT_SOURCE_DIR}/samples)
smem_embed(smem-tool bundledRunner tool/verify/Bundled.h ${CMAKE_CURRENT_SOURCE_DIR}/verify/runner)

add_executable(smem-tidy Main.cpp)
target_link_libraries(smem-tidy PRIVATE smem-tool)
