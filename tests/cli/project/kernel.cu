// Calls a device function of another file.
__device__ int square(int x);

__global__ void fill(int *values) { values[threadIdx.x] = square(threadIdx.x); }

void fill_with_squares(int *values, int count) { fill<<<1, count>>>(values); }
