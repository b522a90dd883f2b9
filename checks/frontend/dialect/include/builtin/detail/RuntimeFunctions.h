// The functions of the runtime API.
#pragma once

extern "C" {
// Clang turns `<<<>>>` into a call of one of these, by the toolkit version that it assumes.
__host__ __device__ unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block,
                                                         size_t sharedMem = 0, void *stream = 0);
// A launch from device code becomes these two.
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t size);
__device__ cudaError_t cudaLaunchDevice(void *kernel, void *parameters, dim3 grid, dim3 block,
                                        unsigned sharedMem = 0, cudaStream_t stream = 0);
__host__ __device__ unsigned cudaConfigureCall(dim3 grid, dim3 block, size_t sharedMem = 0,
                                               void *stream = 0);

cudaError_t cudaLaunchKernel(const void *func, dim3 grid, dim3 block, void **args, size_t sharedMem,
                             cudaStream_t stream);
cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 grid, dim3 block, void **args,
                                        size_t sharedMem, cudaStream_t stream);
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args);
cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const cudaKernelNodeParams *params);
cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams *params);
cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *params);
cudaError_t cudaFuncSetAttribute(const void *func, cudaFuncAttribute attribute, int value);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device);
cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device);

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream = 0);
cudaError_t cudaMemset(void *to, int value, size_t bytes);
cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream = 0);
cudaError_t cudaFree(void *memory);

__host__ __device__ cudaError_t cudaGetLastError(), cudaPeekAtLastError(), cudaDeviceSynchronize();
__host__ __device__ const char *cudaGetErrorString(cudaError_t), *cudaGetErrorName(cudaError_t);

// No check reads the arguments of the rest, so their types are left open.
cudaError_t cudaGetDevice(...), cudaSetDevice(...), cudaGetDeviceCount(...), cudaChooseDevice(...),
    cudaSetDeviceFlags(...), cudaDeviceReset(...), cudaThreadSynchronize(...),
    cudaDeviceSetLimit(...), cudaDeviceGetLimit(...), cudaDeviceSetCacheConfig(...),
    cudaDeviceSetSharedMemConfig(...), cudaDeviceCanAccessPeer(...),
    cudaDeviceEnablePeerAccess(...), cudaDeviceDisablePeerAccess(...),
    cudaDeviceGetStreamPriorityRange(...), cudaDriverGetVersion(...), cudaRuntimeGetVersion(...),
    cudaProfilerStart(...), cudaProfilerStop(...);
cudaError_t cudaMalloc(...), cudaMallocHost(...), cudaMallocManaged(...), cudaMallocPitch(...),
    cudaMallocAsync(...), cudaMallocArray(...), cudaMalloc3D(...), cudaMalloc3DArray(...),
    cudaHostAlloc(...), cudaHostRegister(...), cudaHostUnregister(...),
    cudaHostGetDevicePointer(...), cudaFreeHost(...), cudaFreeAsync(...), cudaFreeArray(...),
    cudaMemGetInfo(...), cudaMemAdvise(...), cudaMemPrefetchAsync(...), cudaMemset2D(...),
    cudaMemcpy2D(...), cudaMemcpy2DAsync(...), cudaMemcpy3D(...), cudaMemcpyPeer(...),
    cudaMemcpyPeerAsync(...), cudaMemcpyToArray(...), cudaMemcpy2DToArray(...),
    cudaCreateTextureObject(...), cudaDestroyTextureObject(...);
cudaError_t cudaStreamCreate(...), cudaStreamCreateWithFlags(...),
    cudaStreamCreateWithPriority(...), cudaStreamDestroy(...), cudaStreamSynchronize(...),
    cudaStreamQuery(...), cudaStreamWaitEvent(...), cudaStreamAddCallback(...),
    cudaStreamAttachMemAsync(...), cudaStreamBeginCapture(...), cudaStreamEndCapture(...),
    cudaStreamIsCapturing(...), cudaLaunchHostFunc(...), cudaEventCreate(...),
    cudaEventCreateWithFlags(...), cudaEventDestroy(...), cudaEventRecord(...), cudaEventQuery(...),
    cudaEventSynchronize(...), cudaEventElapsedTime(...);
cudaError_t cudaGraphCreate(...), cudaGraphClone(...), cudaGraphDestroy(...),
    cudaGraphGetNodes(...), cudaGraphAddMemcpyNode(...), cudaGraphAddMemcpyNode1D(...),
    cudaGraphAddMemsetNode(...), cudaGraphAddHostNode(...), cudaGraphAddEmptyNode(...),
    cudaGraphAddDependencies(...), cudaGraphInstantiate(...), cudaGraphInstantiateWithFlags(...),
    cudaGraphLaunch(...), cudaGraphExecUpdate(...), cudaGraphExecDestroy(...);
cudaError_t cudaFuncGetAttributes(...), cudaFuncSetCacheConfig(...),
    cudaFuncSetSharedMemConfig(...), cudaOccupancyMaxActiveBlocksPerMultiprocessor(...),
    cudaOccupancyMaxPotentialBlockSize(...), cudaOccupancyAvailableDynamicSMemPerBlock(...),
    cudaOccupancyMaxActiveClusters(...);

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind);
cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth);
cudaPos make_cudaPos(size_t x, size_t y, size_t z);
cudaPitchedPtr make_cudaPitchedPtr(void *memory, size_t pitch, size_t width, size_t height);
}

template <class T> cudaChannelFormatDesc cudaCreateChannelDesc();

template <class T>
cudaError_t cudaLaunchKernel(T *func, dim3 grid, dim3 block, void **args, size_t sharedMem = 0,
                             cudaStream_t stream = 0) {
  return cudaLaunchKernel((const void *)func, grid, block, args, sharedMem, stream);
}
template <class T>
cudaError_t cudaLaunchCooperativeKernel(T *func, dim3 grid, dim3 block, void **args,
                                        size_t sharedMem = 0, cudaStream_t stream = 0) {
  return cudaLaunchCooperativeKernel((const void *)func, grid, block, args, sharedMem, stream);
}
template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                               Arguments &&...args) {
  return [&](Parameters... converted) {
    void *addresses[] = {(void *)&converted..., nullptr};
    return cudaLaunchKernelExC(config, (const void *)kernel, addresses);
  }(static_cast<Arguments &&>(args)...);
}
template <class T>
cudaError_t cudaFuncSetAttribute(T *func, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute((const void *)func, attribute, value);
}

template <class T>
cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice);
template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t bytes,
                                    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = 0);
template <class T>
cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost);
template <class T>
cudaError_t cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = 0);
template <class T> cudaError_t cudaGetSymbolAddress(void **address, const T &symbol);
template <class T> cudaError_t cudaGetSymbolSize(size_t *bytes, const T &symbol);
