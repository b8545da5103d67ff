#include <stdbool.h>
#include <string.h>

// Scans all vertices at each level. On a CPU that is faster than a queue, since the edges are read
// in order and nothing need be claimed: threads that meet at a vertex write the same level.
void bfs(int vertices, const int *restrict offsets, const int *restrict edges, int *restrict levels,
         const int *frontier, const int *next, const int *next_size) {
  (void)frontier, (void)next, (void)next_size;
  memset(levels, -1, vertices * sizeof *levels);
  levels[0] = 0;
  bool grew = true;
  for (int level = 0; grew; level++) {
    grew = false;
#pragma omp parallel for reduction(|| : grew)
    for (int vertex = 0; vertex < vertices; vertex++) {
      if (levels[vertex] != level) continue;
      for (int edge = offsets[vertex]; edge < offsets[vertex + 1]; edge++)
        if (levels[edges[edge]] < 0) {
          levels[edges[edge]] = level + 1;
          grew = true;
        }
    }
  }
}
