// Device code with no kernel.
__device__ int square(int x) { return x * x; }
