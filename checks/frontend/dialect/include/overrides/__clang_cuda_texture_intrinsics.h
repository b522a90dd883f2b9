// Takes the place of Clang's header, which costs a quarter of a small file's parse. The toolkit's
// texture and surface functions all end in this handler. To the analysis a texel is just input
// data, so it is global memory at an address that the coordinates choose.
#pragma once

template <class _Other> static inline __device__ long __smem_tidy_coordinate(const _Other &) {
  return 0;
}
static inline __device__ long __smem_tidy_coordinate(int __x) { return __x; }
static inline __device__ long __smem_tidy_coordinate(float __x) { return (long)__x; }

extern __device__ float4 __smem_tidy_texels[];

template <unsigned long _Size, class _Texel, class... _Operands>
__device__ void __nv_tex_surf_handler(const char (&__name)[_Size], _Texel *__value,
                                      const _Operands &...__operands) {
  const long __coordinates[] = {__smem_tidy_coordinate(__operands)...};
  unsigned long __index = 0;
  for (long __coordinate : __coordinates)
    __index = (__index * 257 + __coordinate) % 65536;
  _Texel *__texel = (_Texel *)__smem_tidy_texels + __index;
  // The names of the stores end in "write_v2".
  if (__name[_Size - 5] == 'e' && __name[_Size - 2] == '2')
    *__texel = *__value;
  else
    *__value = *__texel;
}
