// Affine values and masks, from scalars to the interpreter's rows and back.
#include "backend-emu/isa/helpers.h"
#include "backend-emu/jit/compiled.h"

static uint32_t thread_of(const Warp *w, unsigned lane) { return w->index * WARP_LANES + lane; }

static void add_multiple(uint64_t lanes[WARP_LANES], const Warp *w, const ThreadTable *table,
                         uint64_t factor) {
  const int64_t *entries = table->entries + (table_is_regular(table) ? 0 : thread_of(w, 0));
  unsigned last = smaller(table->period, WARP_LANES) - 1;
  FOR_ALL_LANES (lane) lanes[lane] += factor * (uint64_t)entries[lane & last];
}

static void expand(const Warp *w, const Scalars *s, IrValueId id, uint64_t lanes[WARP_LANES]) {
  const Plan *plan = plan_of(w);
  const VectorShape *shape = &plan->shapes[id];
  uint64_t base = shape->is_exact ? 0 : s[base_word(plan, id)];
  if (shape->kind == SHAPE_MASK) {
    FOR_ALL_LANES (lane) lanes[lane] = write_pred(base >> lane & 1);
    return;
  }
  if (shape->kind == SHAPE_FLIPPED) {
    FOR_ALL_LANES (lane)
      lanes[lane] = base + thread_offset(*shape, lane ^ (u32)s[factor_word(plan, id)], 0);
    return;
  }
  FOR_ALL_LANES (lane) lanes[lane] = base;
  const ThreadTable *table = shape->is_exact ? shape->table : shape->table->pattern;
  if (!table_is(table, 0)) add_multiple(lanes, w, table, 1);
  if (shape->scaled) add_multiple(lanes, w, shape->scaled, s[factor_word(plan, id)]);
}

void scalars_to_rows(Warp *w, const Scalars *s, const ValueIds *values, uint32_t lanes) {
  for (uint32_t i = 0; i < values->count; i++) {
    uint64_t bits[WARP_LANES];
    expand(w, s, values->items[i], bits);
    void *row = row_at(w, row_of(w->kernel, values->items[i]));
    if (is_wide(w->kernel, values->items[i]))
      FOR_EACH_LANE (lane, lanes) ((u64 *)row)[lane] = bits[lane];
    else
      FOR_EACH_LANE (lane, lanes) ((u32 *)row)[lane] = (u32)bits[lane];
  }
}

// If the lanes all have the same scaled entry, any factor fits them.
static uint64_t measure_factor(Warp *w, IrValueId id, uint32_t lanes) {
  VectorShape shape = plan_of(w)->shapes[id];
  unsigned first = first_lane(lanes);
  FOR_EACH_LANE (lane, lanes) {
    uint32_t from = thread_of(w, first), to = thread_of(w, lane);
    int64_t steps = (int64_t)((uint64_t)scaled_at(shape, to) - (uint64_t)scaled_at(shape, from));
    uint64_t gain = get_value(w, id, lane) - thread_offset(shape, to, 0) -
                    (get_value(w, id, first) - thread_offset(shape, from, 0));
    if (steps) return (uint64_t)divide_s64(shape.table->wide ? (s64)gain : (s32)gain, steps);
  }
  return 0;
}

// Returns whether the bits that the shape knows are right, in idle lanes too.
static bool take_affine(Warp *w, Scalars *s, IrValueId id, uint32_t lanes) {
  const Plan *plan = plan_of(w);
  VectorShape shape = plan->shapes[id];
  uint64_t factor = shape.scaled ? s[factor_word(plan, id)] = measure_factor(w, id, lanes) : 0;
  uint64_t base = s[base_word(plan, id)] =
      get_value(w, id, first_lane(lanes)) -
      thread_offset(shape, thread_of(w, first_lane(lanes)), factor);
  uint64_t wrong = base - (uint64_t)table_at(shape.table, thread_of(w, 0));
  if (shape.scaled) wrong |= factor << shape.scaled->zeros;
  return !(wrong & ((1U << shape.zeros) - 1));
}

static bool matches_row(Warp *w, const Scalars *s, IrValueId id, uint32_t lanes) {
  uint64_t bits[WARP_LANES], wrong = 0;
  expand(w, s, id, bits);
  const void *row = row_at(w, row_of(w->kernel, id));
  if (is_wide(w->kernel, id))
    FOR_EACH_LANE (lane, lanes) wrong |= ((const u64 *)row)[lane] ^ bits[lane];
  else
    FOR_EACH_LANE (lane, lanes) wrong |= ((const u32 *)row)[lane] ^ (u32)bits[lane];
  return !wrong;
}

static bool take_flipped(Warp *w, Scalars *s, IrValueId id, uint32_t lanes) {
  const Plan *plan = plan_of(w);
  unsigned first = first_lane(lanes);
  FOR_ALL_LANES (distance) {
    s[factor_word(plan, id)] = distance;
    s[base_word(plan, id)] =
        get_value(w, id, first) - thread_offset(plan->shapes[id], first ^ distance, 0);
    if (matches_row(w, s, id, lanes)) return true;
  }
  return false;
}

bool scalar_from_row(Warp *w, Scalars *s, IrValueId id, uint32_t lanes) {
  const Plan *plan = plan_of(w);
  VectorShape shape = plan->shapes[id];
  if (shape.kind == SHAPE_FLIPPED) return take_flipped(w, s, id, lanes);
  if (shape.kind == SHAPE_MASK) {
    Scalars *mask = &s[base_word(plan, id)];
    *mask = 0;
    FOR_EACH_LANE (lane, lanes) *mask |= (uint64_t)read_pred((u32)get_value(w, id, lane)) << lane;
  } else if (!shape.is_exact && !take_affine(w, s, id, lanes)) {
    return false;
  }
  return matches_row(w, s, id, lanes);
}
