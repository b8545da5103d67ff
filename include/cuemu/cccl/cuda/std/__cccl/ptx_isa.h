/* CCCL hides the instructions that an older clang's PTX version lacks, and then does not compile.
 * The emulator takes inline PTX whatever the version says. */
#pragma GCC system_header

#include_next <cuda/std/__cccl/ptx_isa.h>

#if defined(__CUDA__) && __cccl_ptx_isa < 850
#undef __cccl_ptx_isa
#define __cccl_ptx_isa 850ULL
#endif
