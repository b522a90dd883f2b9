// Keeps assertions under NDEBUG, since they state a kernel's preconditions.
// Like the header that it wraps, this one may be included many times.

#pragma push_macro("NDEBUG")
#undef NDEBUG
#ifdef __SMEM_TIDY_NO_ASSERTIONS__
#define NDEBUG
#endif
#include_next <assert.h>
#pragma pop_macro("NDEBUG")
