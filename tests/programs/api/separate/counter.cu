// The other half of separate_compilation.cu.
__device__ int counter = 40;

__device__ int next() { return ++counter; }
