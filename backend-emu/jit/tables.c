#include "backend-emu/jit/tables.h"

#include <string.h>

ThreadTables tables_for(Zone *zone, uint32_t threads) {
  return (ThreadTables){
      .zone = zone, .threads = threads, .draft = ZONE_NEW(zone, int64_t, threads)};
}

static bool repeats_after(const int64_t *entries, uint32_t count, uint32_t period) {
  return period < count && !memcmp(entries, entries + period, (count - period) * sizeof *entries);
}

static void summarise(ThreadTable *table) {
  uint64_t bits = 1ULL << 63;
  table->least = table->most = table->entries[0];
  for (uint32_t thread = 0; thread < table->period; thread++) {
    int64_t entry = table->entries[thread];
    bits |= (uint64_t)entry;
    if (entry < table->least) table->least = entry;
    if (entry > table->most) table->most = entry;
  }
  table->zeros = (uint8_t)__builtin_ctzll(bits);
}

const ThreadTable *table_from_draft(ThreadTables *tables, bool wide, uint32_t period) {
  int64_t *draft = tables->draft;
  for (uint32_t thread = 0; !wide && thread < period; thread++) draft[thread] = (s32)draft[thread];
  if (repeats_after(draft, period, WARP_LANES)) period = WARP_LANES;
  if (repeats_after(draft, period, 1)) period = 1;
  size_t bytes = period * sizeof *draft;
  ThreadTable *table = table_find(&tables->known, draft, bytes, wide);
  if (table) return table;

  table = zone_allocate(tables->zone, sizeof *table + bytes);
  table->period = period;
  table->wide = wide;
  memcpy(table->entries, draft, bytes);
  summarise(table);
  table_set(&tables->known, tables->zone, table->entries, bytes, wide, table);
  table->pattern = table_reduce(tables, table, 0);
  return table;
}

const ThreadTable *table_of_constant(ThreadTables *tables, bool wide, uint64_t bits) {
  tables->draft[0] = (int64_t)bits;
  return table_from_draft(tables, wide, 1);
}

const ThreadTable *table_apply(ThreadTables *tables, OperationId operation,
                               const ThreadTable *const operands[MAX_ARITY]) {
  const Operation *entry = &isa_operations[operation];
  uint32_t period = 1;
  for (unsigned k = 0; k < entry->arity; k++)
    if (operands[k]->period > period) period = operands[k]->period;
  u64 bits[MAX_ARITY] = {0};
  for (uint32_t thread = 0; thread < period; thread++) {
    for (unsigned k = 0; k < entry->arity; k++) bits[k] = (u64)table_at(operands[k], thread);
    tables->draft[thread] = (int64_t)entry->evaluate(bits);
  }
  return table_from_draft(tables, lane_is_wide(entry->result), period);
}

const ThreadTable *table_reduce(ThreadTables *tables, const ThreadTable *table, unsigned bits) {
  for (uint32_t thread = 0; thread < table->period; thread++) {
    uint64_t first = (uint64_t)table->entries[thread - thread % WARP_LANES];
    tables->draft[thread] = (int64_t)((uint64_t)table->entries[thread] - (first >> bits << bits));
  }
  return table_from_draft(tables, table->wide, table->period);
}
