/* Where this header was before CUDA 13. It serves both routes. */
#ifdef CUEMU_NO_COMPAT
#error "nvcc 13 rejects this; include <nvtx3/nvToolsExt.h>"
#else
#warning "nvcc 13 rejects this; include <nvtx3/nvToolsExt.h>"
#endif

#include <nvtx3/nvToolsExt.h>
