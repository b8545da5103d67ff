// flags: -w
// A variable that only some lanes set may be shuffled, passed and returned. The branch that sets it
// must stay: each kernel draws one ticket, not 32.
#include <cstdio>

__device__ unsigned long long tickets;

template <class T> __device__ T draw() { return (T)(atomicAdd(&tickets, 1) + 7); }
template <class T> __device__ T share(T value) { return __shfl_sync(~0U, value, 0); }

__device__ void report(const char *what, int value) {
  if (threadIdx.x == 31) printf("%s: %d after %llu\n", what, value, atomicExch(&tickets, 0));
}

template <class T> __global__ void shuffled() {
  T base;
  if (threadIdx.x == 0) base = draw<T>();
  report("shuffled", (int)share(base));
}

__device__ __noinline__ int share_apart(int value) { return share(value); }
__global__ void passed() {
  int base;
  if (threadIdx.x == 0) base = draw<int>();
  report("passed", share_apart(base));
}

__device__ __noinline__ int draw_in_lane_0() {
  int base;
  if (threadIdx.x == 0) base = draw<int>();
  return base;
}
__global__ void returned() { report("returned", share(draw_in_lane_0())); }

__global__ void in_an_array() {
  int bases[40];
  if (threadIdx.x == 0) bases[39] = draw<int>();
  report("in an array", share(bases[39]));
}

// Either arm may run, but one does, and so does what follows.
__device__ int arms[2];
__global__ void tested() {
  __shared__ int never_written;
  bool never_set;
  if (never_set)
    atomicAdd(&arms[0], 1);
  else
    atomicAdd(&arms[1], 1);
  if (never_written == 5)
    atomicAdd(&arms[0], 1);
  else
    atomicAdd(&arms[1], 1);
  __syncthreads();
  report("tested", arms[0] + arms[1]);
}

int main() {
  shuffled<int><<<1, 32>>>();
  shuffled<float><<<1, 32>>>();
  shuffled<double><<<1, 32>>>();
  passed<<<1, 32>>>();
  returned<<<1, 32>>>();
  in_an_array<<<1, 32>>>();
  tested<<<1, 32>>>();
  return cudaDeviceSynchronize();
}
