#include <stdatomic.h>
#include <string.h>

enum { BATCH = 256 };

static void append(int *queue, atomic_int *size, const int *batch, int count) {
  memcpy(queue + atomic_fetch_add(size, count), batch, count * sizeof *batch);
}

// Atomics are dear on a CPU, so a thread looks before it claims, and appends in batches.
void bfs(int vertices, const int *offsets, const int *edges, atomic_int *levels, int *frontier,
         int *next, atomic_int *next_size) {
  memset(levels, -1, vertices * sizeof *levels);
  levels[0] = frontier[0] = 0;
  for (int level = 1, size = 1; size > 0; level++) {
    *next_size = 0;
#pragma omp parallel
    {
      int batch[BATCH], count = 0;
#pragma omp for nowait
      for (int i = 0; i < size; i++)
        for (int edge = offsets[frontier[i]]; edge < offsets[frontier[i] + 1]; edge++) {
          int neighbour = edges[edge], unseen = -1;
          if (atomic_load_explicit(&levels[neighbour], memory_order_relaxed) != unseen ||
              !atomic_compare_exchange_strong(&levels[neighbour], &unseen, level))
            continue;
          batch[count++] = neighbour;
          if (count < BATCH) continue;
          append(next, next_size, batch, count);
          count = 0;
        }
      append(next, next_size, batch, count);
    }
    size = *next_size;
    int *done = frontier;
    frontier = next;
    next = done;
  }
}
