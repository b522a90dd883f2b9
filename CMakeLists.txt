cmake_minimum_required(VERSION 3.20)
project(smem-tidy VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Finds and fixes shared-memory faults in CUDA source")

option(SMEM_TIDY_WERROR "Treat compiler warnings as errors" OFF)
option(SMEM_TIDY_TESTS "Build the tests" ON)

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

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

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
