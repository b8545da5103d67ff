#include "backend-emu/exec/recycler.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#ifndef __has_feature
#define __has_feature(name) 0
#endif

// AddressSanitizer must see each record's true size and lifetime.
#if defined __SANITIZE_ADDRESS__ || __has_feature(address_sanitizer)
enum { LARGEST_KEPT = 0 };
#else
enum { LARGEST_KEPT = RECYCLER_ALIGNMENT << (RECYCLER_CLASSES - 1) };
#endif

enum { MOST_KEPT_BYTES = 4 << 20, MOST_THREADS = 1024 };

struct Recycled {
  struct Recycled *next;
};

static unsigned class_of(size_t size) {
  if (size <= RECYCLER_ALIGNMENT) return 0;
  return 64 - (unsigned)__builtin_clzll((size - 1) / RECYCLER_ALIGNMENT);
}

static size_t size_of(unsigned size_class) { return (size_t)RECYCLER_ALIGNMENT << size_class; }

static void *allocate(size_t size) {
  void *memory;
  return posix_memalign(&memory, RECYCLER_ALIGNMENT, size) == 0 ? memory : NULL;
}

void *recycler_take(Recycler *recycler, size_t size) {
  if (size > LARGEST_KEPT) return allocate(size);
  unsigned size_class = class_of(size);
  struct Recycled *kept = recycler->kept[size_class];
  if (!kept) return allocate(size_of(size_class));
  recycler->kept[size_class] = kept->next;
  recycler->kept_bytes -= size_of(size_class);
  return kept;
}

void *recycler_take_zeroed(Recycler *recycler, size_t size) {
  void *memory = recycler_take(recycler, size);
  return memory ? memset(memory, 0, size) : NULL;
}

void recycler_empty(Recycler *recycler) {
  for (unsigned size_class = 0; size_class < RECYCLER_CLASSES; size_class++)
    for (struct Recycled *kept; (kept = recycler->kept[size_class]); free(kept))
      recycler->kept[size_class] = kept->next;
  recycler->kept_bytes = 0;
}

void recycler_give(Recycler *recycler, void *memory, size_t size) {
  if (!memory || size > LARGEST_KEPT) {
    free(memory);
    return;
  }
  unsigned size_class = class_of(size);
  // One that is full starts afresh, or it would keep sizes that are no longer asked for.
  if (recycler->kept_bytes + size_of(size_class) > MOST_KEPT_BYTES) recycler_empty(recycler);
  struct Recycled *kept = memory;
  kept->next = recycler->kept[size_class];
  recycler->kept[size_class] = kept;
  recycler->kept_bytes += size_of(size_class);
}

static Recycler of_threads[MOST_THREADS];
static atomic_uint thread_count;

Recycler *recycler_of_thread(void) {
  static _Thread_local Recycler *own, unlisted;
  if (own) return own;
  unsigned number = thread_count++;
  return own = number < MOST_THREADS ? &of_threads[number] : &unlisted;
}

void recyclers_of_threads_empty(void) {
  for (unsigned i = 0; i < thread_count && i < MOST_THREADS; i++) recycler_empty(&of_threads[i]);
}
