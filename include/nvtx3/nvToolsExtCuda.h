/* NVTX's names for the driver's devices, contexts, streams and events. */
#ifndef NVTOOLSEXT_CUDA_V3
#define NVTOOLSEXT_CUDA_V3

#include "../cuda.h"
#include "nvToolsExt.h"

CUEMU_NVTX_NAMING(nvtxNameCuDevice, CUdevice)
CUEMU_NVTX_NAMING(nvtxNameCuContext, CUcontext)
CUEMU_NVTX_NAMING(nvtxNameCuStream, CUstream)
CUEMU_NVTX_NAMING(nvtxNameCuEvent, CUevent)

#define nvtxNameCuDevice nvtxNameCuDeviceA
#define nvtxNameCuContext nvtxNameCuContextA
#define nvtxNameCuStream nvtxNameCuStreamA
#define nvtxNameCuEvent nvtxNameCuEventA

#endif
