// Memory that is freed all at once, for the many small pieces of a parsed or lowered program.
#ifndef CUEMU_SUPPORT_ZONE_H
#define CUEMU_SUPPORT_ZONE_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The value with which a zone leaves through `escape` when memory runs out.
enum { ZONE_EXHAUSTED = 1 };

// Zero-initialised, it is empty. Whoever allocates first points `escape` at a live setjmp, or
// `give_up` at a function that does not return.
typedef struct {
  struct ZoneChunk *chunks;
  char *next;
  size_t left;
  size_t used, cap; // in bytes; with a cap of 0 there is none
  bool capped;      // it ran out because of the cap
  jmp_buf *escape;
  void (*give_up)(void);
} Zone;

// Zeroed, and never null.
void *zone_allocate(Zone *zone, size_t size);
char *zone_string(Zone *zone, const char *bytes, size_t length);
void zone_free(Zone *zone);

#define ZONE_NEW(zone, Type, count) ((Type *)zone_allocate(zone, sizeof(Type) * (size_t)(count)))

#define LIST(Type)                                                                                 \
  struct {                                                                                         \
    Type *items;                                                                                   \
    uint32_t count, capacity;                                                                      \
  }

void *zone_grow(Zone *zone, void *items, uint32_t *capacity, size_t item_size);

// Evaluates to the new last item, as an lvalue. Earlier items may move.
#define LIST_ADD(zone, list)                                                                       \
  (*((list).count < (list).capacity                                                                \
         ? NULL                                                                                    \
         : ((list).items = zone_grow(zone, (list).items, &(list).capacity, sizeof *(list).items)), \
     &(list).items[(list).count++]))

#endif
