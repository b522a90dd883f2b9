// Clang's CUDA wrapper includes this header in every file, with dim3 defined as a macro. Only the
// host side needs that, and a toolkit without cuRAND lacks the header.

#ifndef dim3
#include_next <curand_mtgp32_kernel.h>
#endif
