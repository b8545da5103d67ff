// Atomics whose result is not used may be deferred. None may be lost, reordered within a thread or
// summed ahead of time, and a thread must see its own.
// env: CUEMU_THREADS=4
#include <cstdio>

const int blocks = 96, threads = 256, total = blocks * threads, cells = 48;

struct Tables {
  unsigned *counts, *highest;
  unsigned long long *wide;
  float *stuck;
};

__host__ __device__ int cell_of(int i) { return (i * 2654435761u >> 8) % cells; }

// At 2^24 each 1 is rounded away, although a sum of several would not be.
__global__ void deposit(Tables tables) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&tables.counts[cell_of(i)], 1);
  atomicAdd(&tables.stuck[cell_of(i)], 1.0F);
  if (i % 3) atomicAdd(&tables.wide[cell_of(i)], 1ULL << 32 | 1);
  if (i % 5) atomicMax(&tables.highest[cell_of(i)], i);
}

// Each thread has a cell. The two pointers are equal.
__global__ void read_back(int *own, const int *alias, int *seen) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int round = 0; round < 3; round++) {
    atomicAdd(&own[i], i);
    seen[i] += alias[i];
  }
}

__global__ void mix_operations(int *own) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int round = 0; round < 3; round++) {
    atomicAdd(&own[i], 5);
    atomicXor(&own[i], 3);
  }
}

__global__ void overwrite(int *own, int *alias) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&own[i], 100);
  if (i % 2) alias[i] = 1;
}

template <class T> T *managed(int count, T value) {
  T *array;
  cudaMallocManaged(&array, count * sizeof(T));
  for (int i = 0; i < count; i++) array[i] = value;
  return array;
}

int main() {
  Tables tables = {managed(cells, 0U), managed(cells, 0U), managed(cells, 0ULL),
                   managed(cells, 0x1p24F)};
  cudaStream_t streams[2];
  for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
  for (cudaStream_t stream : streams) deposit<<<blocks, threads, 0, stream>>>(tables);
  cudaDeviceSynchronize();
  int wrong = 0;
  for (int cell = 0; cell < cells; cell++) {
    unsigned count = 0, highest = 0;
    unsigned long long wide = 0;
    for (int i = 0; i < total; i++) {
      if (cell_of(i) != cell) continue;
      count += 2;
      if (i % 3) wide += 2 * (1ULL << 32 | 1);
      if (i % 5) highest = i;
    }
    wrong += tables.counts[cell] != count || tables.highest[cell] != highest ||
             tables.wide[cell] != wide || tables.stuck[cell] != 0x1p24F;
  }
  printf("four tables: %d wrong\n", wrong);

  const int n = 4 * threads;
  int *added = managed(n, 0), *seen = managed(n, 0), *mixed = managed(n, 0), *set = managed(n, 0);
  read_back<<<4, threads>>>(added, added, seen);
  mix_operations<<<4, threads>>>(mixed);
  overwrite<<<4, threads>>>(set, set);
  cudaDeviceSynchronize();
  int misread = 0, reordered = 0, late = 0;
  for (int i = 0; i < n; i++) {
    misread += added[i] != 3 * i || seen[i] != 6 * i;
    reordered += mixed[i] != (((((5 ^ 3) + 5) ^ 3) + 5) ^ 3);
    late += set[i] != (i % 2 ? 1 : 100);
  }
  printf("read back: %d wrong\nmixed: %d wrong\noverwritten: %d wrong\n", misread, reordered, late);
}
