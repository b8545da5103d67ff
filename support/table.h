// A hash table in a zone, from a run of bytes and a number that qualifies it to a pointer.
#ifndef CUEMU_SUPPORT_TABLE_H
#define CUEMU_SUPPORT_TABLE_H

#include "support/zone.h"

// Zero-initialised, it is empty.
typedef struct {
  struct TableEntry *entries;
  size_t count, capacity;
} Table;

// Null when absent.
void *table_find(const Table *table, const void *key, size_t length, uint64_t qualifier);
// Adds or replaces. The key is not copied, and the value must not be null.
void table_set(Table *table, Zone *zone, const void *key, size_t length, uint64_t qualifier,
               void *value);

#endif
