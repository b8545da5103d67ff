// flags: -w
// Missing returns, null pointers, bools that are neither 0 nor 1, and locals past their braces.
#include <cstdio>

__device__ int calls;

struct Total {
  int value;
  __device__ Total() : value(1) {}
  __device__ Total(const Total &other) : value(other.value) {}
  __device__ Total &operator+=(int more) { value += more; }
  __device__ int value_or(int otherwise) { return this ? value : otherwise; }
};
__device__ Total count_call() { atomicAdd(&calls, 1); }
__device__ bool count_and_ask() { atomicAdd(&calls, 1); }

__global__ void returns(int four) {
  Total total;
  total += four;
  count_call();
  if (count_and_ask())
    atomicAdd(&calls, 10);
  else
    atomicAdd(&calls, 10);
  printf("missing returns: %d %d\n", total.value, calls);
}

__device__ __noinline__ int read_if(bool wanted, const int &value) { return wanted ? value : -1; }
__device__ int *kept;

__global__ void nulls(Total *none, size_t huge) {
  int *block = new int[huge];
  if (block) *(kept = block) = 1;
  printf("null: %d %d %d\n", none->value_or(-1), read_if(none, none->value), block != nullptr);
}

__global__ void bools(const bool *flags) {
  printf("bools: %d %d %d\n", flags[0] ? 10 : 20, !flags[0], flags[1] ? 10 : 20);
}

__global__ void scopes(int first, int index) {
  const int *inside;
  {
    int pair[2] = {first, first + 1};
    inside = pair;
  }
  printf("past its braces: %d\n", inside[index]);
}

// Only one pointer reaches the sums, but every thread has it.
__global__ void scan(int *__restrict__ sums) {
  int thread = (int)threadIdx.x;
  sums[thread] = 1;
  for (int step = 1; step < 64; step *= 2) {
    __syncthreads();
    int earlier = thread >= step ? sums[thread - step] : 0;
    __syncthreads();
    sums[thread] += earlier;
  }
  if (thread == 63) printf("restrict: %d\n", sums[thread]);
}

int main() {
  const unsigned char bytes[] = {2, 0xff};
  bool *flags;
  cudaMalloc(&flags, sizeof bytes);
  cudaMemcpy(flags, bytes, sizeof bytes, cudaMemcpyHostToDevice);
  returns<<<1, 1>>>(4);
  nulls<<<1, 1>>>(nullptr, 1 << 28);
  bools<<<1, 1>>>(flags);
  scopes<<<1, 1>>>(32, 1);
  int *sums;
  cudaMalloc(&sums, 64 * sizeof *sums);
  scan<<<1, 64>>>(sums);
  cudaFree(sums);
  cudaFree(flags);
  return cudaDeviceSynchronize();
}
