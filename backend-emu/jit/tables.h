// Thread tables: a number for each thread of a block, worked out while a kernel is planned. Equal
// tables are stored once, so they are compared as pointers.
#ifndef CUEMU_JIT_TABLES_H
#define CUEMU_JIT_TABLES_H

#include "backend-emu/isa/operations.h"
#include "support/table.h"

typedef struct ThreadTable {
  const struct ThreadTable *pattern; // each entry less the first of its warp
  uint32_t period;                   // after which the entries repeat: 1, a warp or all threads
  bool wide;                         // if not, entries have 32 bits and are extended by their sign
  uint8_t zeros;                     // low bits that are zero in every entry
  int64_t least, most;
  int64_t entries[];
} ThreadTable;

typedef struct {
  Zone *zone;
  uint32_t threads; // a whole number of warps
  Table known;
  int64_t *draft; // the entries of the next table
} ThreadTables;

ThreadTables tables_for(Zone *zone, uint32_t threads);
// Makes a table of the draft's first `period` entries.
const ThreadTable *table_from_draft(ThreadTables *tables, bool wide, uint32_t period);
const ThreadTable *table_of_constant(ThreadTables *tables, bool wide, uint64_t bits);
// Does an operation for each thread.
const ThreadTable *table_apply(ThreadTables *tables, OperationId operation,
                               const ThreadTable *const operands[MAX_ARITY]);
// The table with the same pattern, in which each warp's first entry has only its low bits.
const ThreadTable *table_reduce(ThreadTables *tables, const ThreadTable *table, unsigned bits);

static inline int64_t table_at(const ThreadTable *table, uint32_t thread) {
  uint32_t period = table->period;
  return table->entries[period > WARP_LANES ? thread % period : thread & (period - 1)];
}

// The lanes of a warp whose entries are not zero.
static inline uint32_t table_lanes(const ThreadTable *table, uint32_t warp) {
  uint32_t lanes = 0;
  FOR_ALL_LANES (lane) lanes |= (uint32_t)(table_at(table, warp * WARP_LANES + lane) != 0) << lane;
  return lanes;
}

static inline bool table_is(const ThreadTable *table, int64_t value) {
  return table->period == 1 && table->entries[0] == value;
}

static inline bool table_within(const ThreadTable *table, int64_t least, int64_t most) {
  return table->least >= least && table->most <= most;
}

// Whether all warps have the same entries.
static inline bool table_is_regular(const ThreadTable *table) {
  return table->period <= WARP_LANES;
}

#endif
