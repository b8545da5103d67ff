/* Where this header was before CUDA 13. It serves both routes. */
#ifdef CUEMU_NO_COMPAT
#error "nvcc 13 rejects this; include <nvtx3/nvToolsExtCuda.h>"
#else
#warning "nvcc 13 rejects this; include <nvtx3/nvToolsExtCuda.h>"
#endif

#include <nvtx3/nvToolsExtCuda.h>
