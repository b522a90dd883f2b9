// The primitives for asynchronous copies from global to shared memory.
#pragma once

#if __CUDA_ARCH__ >= 800

#define SMEM_COPY(cache, bytes)                                                                    \
  asm volatile("cp.async." #cache ".shared.global [%0], [%1], " #bytes                             \
               ", %2;" ::"r"(__nvvm_get_smem_pointer(to)),                                         \
               "l"(from), "r"(unsigned(bytes - zeros))                                             \
               : "memory")
__device__ inline void __pipeline_memcpy_async(void *to, const void *from, size_t bytes,
                                               size_t zeros = 0) {
  if (bytes == 16)
    SMEM_COPY(cg, 16);
  else if (bytes == 8)
    SMEM_COPY(ca, 8);
  else
    SMEM_COPY(ca, 4);
}
#undef SMEM_COPY

__device__ inline void __pipeline_commit() { asm volatile("cp.async.commit_group;"); }

// The instruction takes its count as an immediate, which the toolkit caps at 8.
template <unsigned Groups = 8> __device__ void __pipeline_wait_prior(size_t pending) {
  if (pending >= Groups)
    asm volatile("cp.async.wait_group %0;" ::"n"(Groups));
  else
    __pipeline_wait_prior<Groups - 1>(pending);
}
template <> __device__ inline void __pipeline_wait_prior<0>(size_t) {
  asm volatile("cp.async.wait_group 0;");
}

#else

__device__ inline void __pipeline_memcpy_async(void *to, const void *from, size_t bytes,
                                               size_t zeros = 0) {
  memcpy(to, from, bytes - zeros);
  memset((char *)to + bytes - zeros, 0, zeros);
}
__device__ inline void __pipeline_commit() {}
__device__ inline void __pipeline_wait_prior(size_t) {}

#endif
