cmake_minimum_required(VERSION 3.20)

# Unless told otherwise, build with the Clang whose libraries are linked.
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CLANG_22 clang++-22)
  if(CLANG_22)
    set(CMAKE_CXX_COMPILER ${CLANG_22})
  endif()
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags for release builds")

project(smem-tidy VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Finds and fixes shared-memory faults in CUDA source")

option(SMEM_TIDY_WERROR "Treat compiler warnings as errors" OFF)
find_package(GTest QUIET)
option(SMEM_TIDY_TESTS "Build the tests" ${GTest_FOUND})

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_COMPILE_OPTIONS_PIE -fPIC) # So that programs and libraries share a precompiled header.
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# Otherwise CMake pads the search path with an empty entry, which means the current directory.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

find_program(LLD ld.lld HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
if(LLD AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_link_options(--ld-path=${LLD})
endif()

# What every target of ours is compiled with.
add_library(smem-options INTERFACE)
target_include_directories(smem-options INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(smem-options SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(smem-options INTERFACE -Wall -Wextra -Wno-missing-field-initializers
                       -fno-exceptions $<$<BOOL:${SMEM_TIDY_WERROR}>:-Werror>)
target_link_libraries(smem-options INTERFACE LLVM)
find_library(CLANG_CPP_LIBRARY clang-cpp REQUIRED HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)

add_subdirectory(checks)
add_subdirectory(tool)
if(SMEM_TIDY_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
if(CMAKE_BUILD_TYPE MATCHES "^(Release|Debug|RelWithDebInfo|Sanitize)$")
  include(tool/integration/PrecompiledHeaders.cmake)
endif()
include(tool/integration/Packaging.cmake)
