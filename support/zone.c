#include "support/zone.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 32 << 10, ALIGNMENT = 16 };

struct ZoneChunk {
  struct ZoneChunk *next;
  _Alignas(ALIGNMENT) char bytes[];
};

static _Noreturn void exhausted(const Zone *zone) {
  if (zone->give_up) zone->give_up();
  longjmp(*zone->escape, ZONE_EXHAUSTED);
}

static char *add_chunk(Zone *zone, size_t size) {
  zone->capped = zone->cap && size > zone->cap - zone->used;
  if (zone->capped) exhausted(zone);
  struct ZoneChunk *chunk = size < SIZE_MAX / 2 ? calloc(1, sizeof *chunk + size) : NULL;
  if (!chunk) exhausted(zone);
  zone->used += size;
  chunk->next = zone->chunks;
  zone->chunks = chunk;
  return chunk->bytes;
}

void *zone_allocate(Zone *zone, size_t size) {
  if (size > CHUNK_BYTES / 4) return add_chunk(zone, size);
  size = (size + ALIGNMENT - 1) & -(size_t)ALIGNMENT;
  if (size >= zone->left) {
    zone->next = add_chunk(zone, CHUNK_BYTES);
    zone->left = CHUNK_BYTES;
  }
  zone->next += size;
  zone->left -= size;
  return zone->next - size;
}

char *zone_string(Zone *zone, const char *bytes, size_t length) {
  return memcpy(zone_allocate(zone, length + 1), bytes, length);
}

void *zone_grow(Zone *zone, void *items, uint32_t *capacity, size_t item_size) {
  if (*capacity > UINT32_MAX / 4) exhausted(zone);
  uint32_t larger = *capacity ? 2 * *capacity : 4;
  void *moved = zone_allocate(zone, larger * item_size);
  if (*capacity) memcpy(moved, items, *capacity * item_size);
  *capacity = larger;
  return moved;
}

void zone_free(Zone *zone) {
  while (zone->chunks) {
    struct ZoneChunk *chunk = zone->chunks;
    zone->chunks = chunk->next;
    free(chunk);
  }
  *zone = (Zone){0};
}
