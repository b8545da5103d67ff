// Keeps freed records for the next launch. A small launch would otherwise spend most of its time in
// malloc, whose per-thread caches do not serve aligned memory, nor what another thread frees.
#ifndef CUEMU_EXEC_RECYCLER_H
#define CUEMU_EXEC_RECYCLER_H

#include <stddef.h>

enum { RECYCLER_ALIGNMENT = 64, RECYCLER_CLASSES = 12 }; // the sizes are powers of two

// It starts as zeros. It has no lock, so it belongs to one thread or to one lock of its user's.
typedef struct {
  _Alignas(RECYCLER_ALIGNMENT) struct Recycled *kept[RECYCLER_CLASSES];
  size_t kept_bytes;
} Recycler;

// Aligned memory with any contents. Null when out of memory.
void *recycler_take(Recycler *recycler, size_t size);
void *recycler_take_zeroed(Recycler *recycler, size_t size);
// Takes null, or memory from any recycler with the size that was asked for there.
void recycler_give(Recycler *recycler, void *memory, size_t size);
// Frees all that it keeps.
void recycler_empty(Recycler *recycler);

// For threads that never end. Each reuses its own memory, which is still in its cache.
Recycler *recycler_of_thread(void);
// No thread may be using its own meanwhile.
void recyclers_of_threads_empty(void);

#endif
