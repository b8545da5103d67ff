// Breadth-first search of a random graph, a launch to a level. Threads claim vertices with
// atomicCAS, and append them to the next frontier with atomicAdd.
#include "../practice.h"

namespace bfs {

__global__ void expand(const int *offsets, const int *edges, int *levels, const int *frontier,
                       int size, int *next, int *next_size, int level) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= size) return;
  int vertex = frontier[i];
  for (int edge = offsets[vertex]; edge < offsets[vertex + 1]; edge++) {
    int neighbour = edges[edge];
    if (atomicCAS(&levels[neighbour], -1, level) == -1) next[atomicAdd(next_size, 1)] = neighbour;
  }
}

// The search starts at vertex 0.
void run(int vertices, const int *offsets, const int *edges, int *levels, int *frontier, int *next,
         int *next_size) {
  cudaMemset(levels, -1, vertices * sizeof(int));
  cudaMemset(levels, 0, sizeof(int));
  cudaMemset(frontier, 0, sizeof(int));
  for (int level = 1, size = 1; size > 0; level++) {
    cudaMemset(next_size, 0, sizeof(int));
    expand<<<blocks_for(size, 256), 256>>>(offsets, edges, levels, frontier, size, next, next_size,
                                           level);
    cudaMemcpy(&size, next_size, sizeof size, cudaMemcpyDeviceToHost);
    std::swap(frontier, next);
  }
}

PRACTICE(bfs) {
  const int vertices = b->is_small ? 500 : 200000;
  pass_number(b, ELEMENT_INT, vertices);
  int *offsets = (int *)pass_random(b, ELEMENT_INT, vertices + 1, 2, 15);
  offsets[0] = 0;
  for (int i = 0; i < vertices; i++) offsets[i + 1] += offsets[i];
  pass_random(b, ELEMENT_INT, offsets[vertices], 0, vertices);
  pass_zeros(b, ELEMENT_INT, vertices);
  pass_scratch(b, ELEMENT_INT, vertices);
  pass_scratch(b, ELEMENT_INT, vertices);
  pass_scratch(b, ELEMENT_INT, 1);
}

} // namespace bfs
