// Freed addresses give way to new allocations, and host-visible ones outnumber Linux's mappings.
// only: emu (it asks for more managed memory than a test should take of a GPU)
// env: CUEMU_MEMORY=64G
#include <vector>

#include "show.h"

const int COUNT = 36000;

__global__ void add_one(int *const *cells, int count) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) ++*cells[i];
}

static int holding_one_at_a_time(size_t size, int rounds) {
  int done = 0;
  for (void *buffer; done < rounds && cudaMalloc(&buffer, size) == cudaSuccess; done++)
    cudaFree(buffer);
  return done;
}

static bool is_pinned(int i) { return i % 4 >= 2; }
static cudaError_t release(int *cell, int i) {
  return is_pinned(i) ? cudaFreeHost(cell) : cudaFree(cell);
}

int main() {
  printf("%d rounds\n", holding_one_at_a_time(size_t(16) << 30, 300));

  int **cells, made = 0, failures = 0;
  cudaMallocManaged(&cells, COUNT * sizeof *cells);
  for (; made < COUNT; made++) {
    int **cell = &cells[made];
    if (is_pinned(made) ? cudaMallocHost(cell, 16) : cudaMallocManaged(cell, 16)) break;
    **cell = made;
  }
  add_one<<<1, 64>>>(cells, made);
  SHOW(cudaDeviceSynchronize());
  // Every other one goes first, which leaves the most holes.
  for (int first = 0; first < 2; first++)
    for (int i = first; i < made; i += 2) failures += *cells[i] != i + 1 || release(cells[i], i);
  printf("%d allocations, %d failures\n", made, failures);

  std::vector<int> own(COUNT);
  for (int i = 0; i < COUNT; i++) {
    cells[i] = &own[i];
    failures += cudaHostRegister(cells[i], sizeof(int), cudaHostRegisterMapped) != cudaSuccess;
  }
  add_one<<<1, 64>>>(cells, COUNT);
  SHOW(cudaDeviceSynchronize());
  for (int &each : own) failures += each != 1 || cudaHostUnregister(&each);
  printf("%d failures in registered memory\n", failures);
}
