find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# The engine's tests link no Clang, so that they build quickly and under the sanitizers.
file(GLOB engine_tests CONFIGURE_DEPENDS unit/*.cpp)
add_executable(smem-unit ${engine_tests})
target_link_libraries(smem-unit PRIVATE smem-engine GTest::gmock_main)

file(GLOB tool_tests CONFIGURE_DEPENDS unit/tool/*.cpp)
add_executable(smem-unit-tool ${tool_tests})
target_link_libraries(smem-unit-tool PRIVATE smem-tool GTest::gmock_main)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(smem-lit.in ${PROJECT_BINARY_DIR}/bin/smem-lit @ONLY)

add_test(NAME lit COMMAND ${PROJECT_BINARY_DIR}/bin/smem-lit)
