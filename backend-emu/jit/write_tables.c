// The tables that generated code reads as it runs. They are kept out of the source, which would be
// slow to compile with them, and could then serve only one size of block.
#include <inttypes.h>

#include "backend-emu/jit/writer.h"
#include "support/align.h"

uint32_t place_bytes(Writer *w, const void *bytes, size_t size) {
  static const char padding[ROW_ALIGNMENT];
  uint32_t *offset = table_find(&w->placed, bytes, size, 0);
  if (offset) return *offset;
  offset = ZONE_NEW(&w->zone, uint32_t, 1);
  *offset = (uint32_t)w->tables->length;
  text_append(w->tables, bytes, size);
  text_append(w->tables, padding, align_up(size, ROW_ALIGNMENT) - size);
  table_set(&w->placed, &w->zone, zone_string(&w->zone, bytes, size), size, 0, offset);
  return *offset;
}

const char *entries_of(Writer *w, const ThreadTable *table) {
  union {
    u32 narrow[MAX_THREADS];
    u64 wide[MAX_THREADS];
  } entries;
  uint32_t count = table_is_regular(table) ? WARP_LANES : table->period;
  for (uint32_t thread = 0; thread < count; thread++)
    if (table->wide)
      entries.wide[thread] = (u64)table_at(table, thread);
    else
      entries.narrow[thread] = (u32)table_at(table, thread);
  uint32_t offset = place_bytes(w, &entries, count * (table->wide ? sizeof(u64) : sizeof(u32)));
  return phrase(w, "(TABLE(u%d, %u)%s)", table->wide ? 64 : 32, offset,
                table_is_regular(table) ? "" : " + WARP * WARP_LANES");
}

const char *first_entry_of(Writer *w, const ThreadTable *table) {
  uint64_t first = (uint64_t)table->entries[0],
           step = (uint64_t)table_at(table, WARP_LANES) - first;
  for (uint32_t warp = 2; warp < table->period / WARP_LANES; warp++)
    if ((uint64_t)table_at(table, warp * WARP_LANES) != first + warp * step)
      return phrase(w, "%s[0]", entries_of(w, table));
  const char *start = literal(w, table->wide, first);
  return step ? phrase(w, "(%s + WARP * %s)", start, literal(w, table->wide, step)) : start;
}

const char *mask_among(Writer *w, const u32 *masks, uint32_t count) {
  for (uint32_t warp = 1; warp < count; warp++)
    if (masks[warp] != masks[0])
      return phrase(w, "TABLE(u32, %u)[WARP]", place_bytes(w, masks, count * sizeof *masks));
  return literal(w, false, masks[0]);
}

const char *true_entries_of(Writer *w, const ThreadTable *table) {
  u32 masks[MAX_WARPS] = {0};
  uint32_t warps = w->plan->tables.threads / WARP_LANES;
  for (uint32_t warp = 0; warp < warps; warp++) masks[warp] = table_lanes(table, warp);
  return mask_among(w, masks, warps);
}

const char *by_slice(Writer *w, const int64_t *numbers) {
  const char *list = phrase(w, "%" PRId64, numbers[0]);
  int64_t step = numbers[1] - numbers[0];
  bool is_linear = true;
  for (unsigned slice = 1; slice < WARP_LANES / w->plan->slice_lanes; slice++) {
    is_linear &= numbers[slice] == numbers[0] + slice * step;
    list = phrase(w, "%s, %" PRId64, list, numbers[slice]);
  }
  return is_linear ? phrase(w, "(%" PRId64 " + (s64)slice * %" PRId64 ")", numbers[0], step)
                   : phrase(w, "BY_SLICE(%s)", list);
}
