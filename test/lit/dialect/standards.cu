// The forced includes hold from C++11, and a file of C++20 needs no flag.
// RUN: %silent %s -- -std=c++11 '-DSYNC=__syncthreads()'
// RUN: %check %s -- -DNEWER -DSYNC=

#ifdef NEWER
template <class T> concept Small = sizeof(T) <= 4;
#else
#define Small class
#endif

template <Small T> __global__ void reverse(T *out, cudaTextureObject_t image, cudaSurfaceObject_t copy) {
  __shared__ T s[64];
  s[threadIdx.x] = tex2D<T>(image, threadIdx.x, blockIdx.x);
  SYNC;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [smem-missing-sync]
  surf2Dwrite(s[63 - threadIdx.x], copy, threadIdx.x * sizeof(T), blockIdx.x);
}

void launch(float *out) { reverse<<<1, 64>>>(out, 0, 0); }
