/* NVTX's names for the runtime's devices, streams and events. */
#ifndef NVTOOLSEXT_CUDART_V3
#define NVTOOLSEXT_CUDART_V3

#include "../cuda.h"
#include "nvToolsExt.h"

CUEMU_NVTX_NAMING(nvtxNameCudaDevice, int)
CUEMU_NVTX_NAMING(nvtxNameCudaStream, cudaStream_t)
CUEMU_NVTX_NAMING(nvtxNameCudaEvent, cudaEvent_t)

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA

#endif
