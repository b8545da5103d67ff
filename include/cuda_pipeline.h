/* Asynchronous copies to shared memory. cuda::pipeline is libcu++'s, in <cuda/pipeline>. */
#include "cuda_pipeline_primitives.h"
