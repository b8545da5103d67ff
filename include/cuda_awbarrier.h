/* Barriers with a separate arrival and wait. cuda::barrier is libcu++'s, in <cuda/barrier>. */
#include "cuda_awbarrier_primitives.h"
