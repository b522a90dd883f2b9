cmake_minimum_required(VERSION 3.20)
set(CMAKE_CUDA_ARCHITECTURES 75 90)
project(user LANGUAGES CUDA)

add_library(kernels src/fill.cu)
target_include_directories(kernels SYSTEM PRIVATE include)
target_compile_definitions(kernels PRIVATE THREADS=${THREADS})
target_compile_options(kernels PRIVATE -G --expt-relaxed-constexpr -Xcompiler=-Wall,-Wextra)

find_package(SmemTidy 0.1 REQUIRED)
smem_tidy_add_target(lint TARGETS kernels)
